//! Where the user's cache, settings and scores are. An environment variable moves each of them.

use anyhow::{Context, Result};
use std::path::PathBuf;

pub fn cache() -> Result<PathBuf> {
    let cache = ours("PONG_CACHE_DIR", dirs::cache_dir());
    Ok(std::path::absolute(cache.context("there is no cache folder. Set PONG_CACHE_DIR")?)?)
}

pub fn settings() -> Option<PathBuf> {
    ours("PONG_CONFIG_DIR", dirs::config_dir())
}

pub fn scores() -> Option<PathBuf> {
    ours("PONG_DATA_DIR", dirs::data_dir())
}

fn ours(variable: &str, systems: Option<PathBuf>) -> Option<PathBuf> {
    match std::env::var_os(variable) {
        Some(chosen) if !chosen.is_empty() => Some(chosen.into()),
        _ => Some(systems?.join("pong-lab")),
    }
}
