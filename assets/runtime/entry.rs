pub use pong_runtime::lab;

pub mod game;

fn main() {
    pong_runtime::child::serve(|setup| Box::new(game::Game::new(setup)));
}
