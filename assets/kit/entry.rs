pub use lab_kit::lab;

pub mod game;

fn main() {
    lab_kit::serve(|setup| Box::new(game::Game::new(setup)));
}
