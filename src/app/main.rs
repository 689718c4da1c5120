//! The page. It turns an engine's cards into elements, and what the user does into changes to the document.

mod browser;
mod cards;
mod desk;
mod host;
mod look;
mod pages;
mod plot;
mod reactive;
mod session;
mod shell;
mod storage;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(shell::shell);
}
