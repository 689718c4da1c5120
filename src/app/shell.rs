//! What every page shares: the header, and data that is dropped or pasted anywhere.

use crate::browser::is_within;
use crate::desk::Desk;
use crate::look::Look;
use crate::pages;
use crate::reactive::{Shared, afresh};
use crate::session::{Session, follow_address};
use leastwise::document::{History, Route, Source, key};
use leastwise::engine::Ask;
use leastwise::view::{Block, Export, runs};
use leptos::ev;
use leptos::prelude::*;
use web_sys::{DataTransfer, File};

const PAGES: [&str; 6] = ["Analyze", "Lessons", "Labs", "Practice", "Examples", "Solve"];

/// Opens a file from any page.
#[derive(Clone, Copy)]
pub struct Opener {
    session: Session,
    desk: Desk,
}

impl Opener {
    pub fn open(self, file: File) {
        if file.name().ends_with(".leastwise") {
            return self
                .desk
                .unpack(Ask::OpenFile(self.session.add_file(crate::session::files::id_of(&file), file)), true);
        }
        self.session.open_file(file);
        self.show();
    }

    fn show(self) {
        self.desk.route.maybe_update(|route| std::mem::replace(route, Route::Analyze) != Route::Analyze);
    }

    /// A file, or else text of more than one line.
    fn take(self, transfer: Option<DataTransfer>) -> Option<()> {
        let transfer = transfer?;
        let text = transfer.get_data("text/plain").ok().filter(|text| text.trim().contains(['\n', '\r']));
        // Cells copied from a spreadsheet come with a picture of themselves, so text comes first.
        let file = transfer
            .files()
            .and_then(|files| files.get(0))
            .filter(|file| text.is_none() || !file.type_().starts_with("image/"));
        self.open(file.or_else(|| Some(crate::browser::text_file("Pasted data", &text?)))?);
        Some(())
    }
}

/// Returns whether a file is being held over the page.
fn accept_data(opener: Opener) -> RwSignal<bool> {
    let hovering = RwSignal::new(false);
    let has_files = |event: &ev::DragEvent| {
        event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
            hovering.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        hovering.set(hovering.get_untracked() && event.related_target().is_some())
    });
    window_event_listener(ev::drop, move |event| {
        hovering.set(false);
        if has_files(&event) {
            event.prevent_default();
            opener.take(event.data_transfer());
        }
    });
    window_event_listener(ev::paste, move |event| {
        if !event.default_prevented() && !is_within(&event, "input:not([type=file]), textarea") {
            opener.take(event.clipboard_data());
        }
    });
    hovering
}

fn shortcuts(session: Session, route: Shared<Route>) {
    window_event_listener(ev::keydown, move |event| {
        if route.get_untracked() != Route::Analyze
            || document().query_selector("dialog[open]").is_ok_and(|open| open.is_some())
            || is_within(&event, "input:not([type=file]), textarea:not(.formula)")
        {
            return;
        }
        match (event.ctrl_key() || event.meta_key(), event.shift_key(), event.key().to_lowercase().as_str()) {
            (true, false, "z") => session.travel(History::undo),
            (true, true, "z") | (true, false, "y") => session.travel(History::redo),
            (false, _, "escape") if session.trail.read_untracked().is_empty() => session.select(Vec::new()),
            (false, _, "escape") => session.retrace(usize::MAX),
            _ => return,
        }
        event.prevent_default();
    });
}

fn close_menus_on_click() {
    window_event_listener(ev::click, |event| {
        if let (Ok(Some(menu)), false) =
            (document().query_selector(".saving[open]"), is_within(&event, ".saving[open] > summary"))
        {
            _ = menu.remove_attribute("open");
        }
    });
}

fn export_menu(session: Session) -> AnyView {
    let open = RwSignal::new(false);
    let close = window_event_listener(ev::click, move |event| {
        open.set(open.get_untracked() && is_within(&event, ".menu > button"))
    });
    on_cleanup(|| close.remove());
    let item = move |label: &'static str, format: Export| view! { <button on:click=move |_| session.export(format.clone(), false)>{label}</button> };
    view! {
        <div class="menu" on:keydown=move |event| open.set(open.get() && event.key() != "Escape")>
            <button class="primary" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                "Export"
            </button>
            <div class="menu-items" hidden=move || !open.get()>
                {item("Report (HTML)", Export::Html)}
                {item("Results (JSON)", Export::Report)}
                {item("Data (CSV)", Export::Data)}
                {item("Data with the fit (CSV)", Export::FitCsv)}
                {item("Data with the fit (Excel)", Export::FitWorkbook)}
            </div>
        </div>
    }
    .into_any()
}

fn tools(session: Session) -> AnyView {
    view! {
        <button disabled=move || !session.history.read().can_undo() on:click=move |_| session.travel(History::undo)>"Undo"</button>
        <button disabled=move || !session.history.read().can_redo() on:click=move |_| session.travel(History::redo)>"Redo"</button>
        {export_menu(session)}
    }
    .into_any()
}

fn sentence(block: &Block) -> Option<String> {
    match block {
        Block::Text(text) => Some(runs(text).map(|run| run.0).collect()),
        _ => block.children().into_iter().find_map(sentence),
    }
}

pub fn shell() -> impl IntoView {
    let (look, session, waiting) = (Look::provide(), Session::new(Ask::Page), crate::cards::Waiting(RwSignal::new(0)));
    let guest = session.beside(Ask::Other);
    provide_context(waiting);
    provide_context(session);
    let desk = Desk::new(session, guest, look);
    provide_context(desk);
    follow_address(session, guest, desk);
    let (route, in_view) = (desk.route, move || desk.in_view());
    // For screen readers: the first sentence of each answer.
    let said = Memo::new(move |old: Option<&String>| {
        let own = in_view();
        let first = own.cards.read().iter().flat_map(|card| &card.blocks).find_map(sentence);
        first
            .filter(|_| !own.busy.get() && !own.dragging.get() && !look.covered.get())
            .or(old.cloned())
            .unwrap_or_default()
    });
    let warning = move || {
        look.warning.get().filter(|text| !text.is_empty()).map(|text| view! { <div class="float" role="status">{text} <button on:click=move |_| look.warning.set(Some(""))>"Dismiss"</button></div> })
    };
    close_menus_on_click();
    let opener = Opener { session, desk };
    provide_context(opener);
    shortcuts(session, route);
    let hovering = accept_data(opener);
    // An exercise's numbers are still there after a visit to another page.
    let exercise = Memo::new(move |old: Option<&String>| {
        Some(guest.page.read().document.link())
            .filter(|link| link.starts_with("#/solve"))
            .or(old.cloned())
            .unwrap_or("#/solve".into())
    });
    let link = move |title: &'static str| {
        let path = title.to_lowercase();
        let is_current = {
            let path = path.clone();
            move || match route.get() {
                Route::Start => false,
                Route::Analyze => path == "analyze",
                Route::Examples => path == "examples",
                Route::Page => guest.document.read().settings.get(key::PATH).starts_with(&path),
            }
        };
        let address = move || match title {
            "Analyze" => session.page.read().document.link(),
            "Solve" => exercise.get(),
            _ => format!("#/{path}"),
        };
        view! { <a href=address aria-current=move || is_current().then_some("page")>{title}</a> }
    };
    let has_tools =
        Memo::new(move |_| route.get() == Route::Analyze && session.page.read().document.source != Source::None);
    let page = move || match route.get() {
        Route::Start => pages::start(),
        Route::Examples => pages::gallery(),
        Route::Analyze => pages::analyze(),
        Route::Page => pages::other(guest),
    };
    view! {
        <header class="top">
            <a class="brand" href="#/">"Leastwise"</a>
            <nav aria-label="Pages">
                {PAGES.map(link).collect_view()}
            </nav>
            <div class="tools">
                <button class="theme" aria-label="Dark theme" title="Light or dark" aria-pressed=move || look.dark.get().to_string()
                    on:click=move |_| look.dark.set(!look.dark.get())></button>
                <button class="wide" on:click=move |_| desk.show("desk/recent")>"Recent"</button>
                <button class="wide" title="F2" on:click=move |_| desk.toggle_presenting()>"Present"</button>
                <button on:click=move |_| desk.show("desk/share")>"Share"</button>
                {move || has_tools.get().then(|| tools(session))}
            </div>
        </header>
        <main aria-busy=move || (in_view().busy.get() || waiting.0.get() > 0).to_string() data-revision=move || session.revision.get() + guest.revision.get()>
            {afresh(move || Some((route.get() as u8).to_string()), page)}
        </main>
        <p class="said" role="status">{move || said.get()}</p>
        {crate::desk::bar(desk)}
        {desk.dialog()}
        {warning}
        <div class="drop" hidden=move || !hovering.get()>"Drop the file to open it"</div>
    }
}
