//! Buttons, lists and boxes.

use crate::browser::has_focus;
use crate::reactive::{List, each, inside};
use crate::session::use_session;
use leastwise::view::{Action, Choice, Control, Export, Field, Input, Target};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, HtmlSelectElement};

fn button(action: Action, class: &'static str, pressed: Option<bool>) -> AnyView {
    let (session, Action { label, changes }) = (use_session(), action);
    let (disabled, pressed) = (changes.is_empty(), pressed.map(|pressed| pressed.to_string()));
    view! { <button class=class disabled=disabled aria-pressed=pressed on:click=move |_| session.change(changes.clone())>{label}</button> }.into_any()
}

pub fn action_button(action: Action) -> AnyView {
    button(action, "", None)
}

/// More of a file than any setting may hold, so that the engine can tell one that is too long.
const MOST_READ: i32 = 250_000;

fn opener(Action { label, changes }: Action, key: String) -> AnyView {
    let (session, changes) = (use_session(), StoredValue::new((changes, key)));
    let read = move |file: web_sys::File| {
        let Ok(start) = file.slice_with_i32_and_i32(0, MOST_READ) else { return };
        wasm_bindgen_futures::spawn_local(async move {
            let text = wasm_bindgen_futures::JsFuture::from(start.text()).await.ok().and_then(|text| text.as_string());
            if let Some((changes, key)) = changes.try_get_value() {
                session.change(
                    changes.into_iter().chain([leastwise::document::Change::Set(key, text.unwrap_or_default() + "\n")]),
                );
            }
        });
    };
    crate::pages::file_button(label.clone(), label, "", Callback::new(read))
}

fn copier(label: String, text: &str) -> AnyView {
    let (label, both) = (RwSignal::new(label), format!("{}\0{text}", leastwise::view::escaped(text)));
    let copy =
        move |_| label.set(crate::browser::copy(&both).map_or("The browser would not copy it", |()| "Copied").into());
    view! { <button class="primary" aria-live="polite" on:click=copy>{label}</button> }.into_any()
}

fn spread(choice: &Choice) -> AnyView {
    let option = |(at, action): (usize, &Action)| button(action.clone(), "", Some(at == choice.chosen));
    view! { <div class="segments" role="group" aria-label=choice.label.clone()>{choice.options.iter().enumerate().map(option).collect_view()}</div> }.into_any()
}

fn list(choice: Signal<Choice>) -> AnyView {
    let session = use_session();
    let options = move || {
        // A refused choice changes nothing, yet the list must go back.
        session.refusal.track();
        let Choice { options, chosen, .. } = choice.get();
        let option =
            |(at, action): (usize, Action)| view! { <option prop:selected=at == chosen>{action.label}</option> };
        options.into_iter().enumerate().map(option).collect_view()
    };
    let choose = move |event: Event| {
        let at = event_target::<HtmlSelectElement>(&event).selected_index() as usize;
        session.change(choice.get().options.into_iter().nth(at).into_iter().flat_map(|action| action.changes));
    };
    let label = move || choice.read().label.clone();
    view! { <label class="control"><span>{label}</span> <select aria-label=label on:change=choose>{options}</select></label> }.into_any()
}

fn field(field: Signal<Field>) -> AnyView {
    let (session, Field { label, input, target, .. }) = (use_session(), field.get());
    let (is_live, gesture, typing) = (
        matches!(target, Target::Setting(_) | Target::Model) || matches!(input, Input::Slider(_)),
        StoredValue::new(label.clone()),
        StoredValue::new(false),
    );
    let change = move |event: &Event| field.get().target.change(event_target_value(event));
    let on_input = move |event: Event| {
        typing.set_value(!is_live);
        if is_live {
            session.adjust(&gesture.get_value(), change(&event));
        }
    };
    let on_change = move |event: Event| {
        typing.set_value(false);
        if is_live { session.history.write().end_gesture() } else { session.change([change(&event)]) }
    };
    let (wrapper, placeholder) = (NodeRef::<leptos::html::Div>::new(), move || field.read().placeholder.clone());
    Effect::new(move |_| {
        let entry: HtmlElement = wrapper.get()?.query_selector(".entry").ok()??.unchecked_into();
        // An answer that is out of date must not undo what has been typed since.
        let (value, is_ahead) =
            (field.read().value.clone(), session.busy.get() || (typing.get_value() && has_focus(&entry)));
        (!is_ahead).then(|| js_sys::Reflect::set(&entry, &"value".into(), &value.into()).ok())
    });
    let slider = matches!(input, Input::Slider(_)).then(|| {
        let part = move |at: usize| move || if let Input::Slider(parts) = field.read().input { parts[at].to_string() } else { String::new() };
        view! { <input type="range" aria-label=format!("{label}, slider") min=part(0) max=part(1) step=part(3) prop:value=part(2) on:input=on_input /> }
    });
    let (class, entry) = match input {
        Input::Lines => ("lines", view! { <textarea class="entry" rows="4" spellcheck="false" placeholder=placeholder on:input=on_input on:change=on_change /> }.into_any()),
        _ => (
            match input {
                Input::Long => "long",
                Input::Code => "code",
                Input::Slider(_) => "sliding",
                _ => "short",
            },
            view! { <input class="entry" type="text" spellcheck="false" autocomplete="off" autocapitalize="off" placeholder=placeholder on:input=on_input on:change=on_change /> }.into_any(),
        ),
    };
    view! { <div class=format!("field {class}") node_ref=wrapper><label class="control"><span>{label}</span> {entry}</label> {slider}</div> }.into_any()
}

fn control(control: Memo<Control>) -> AnyView {
    match control.get() {
        Control::Field(_) => field(inside!(control, Control::Field(field) => field.clone())),
        Control::Choice(Choice { spread: false, .. }) => {
            list(inside!(control, Control::Choice(choice) => choice.clone()))
        }
        _ => (move || match control.get() {
            Control::Button(action) => action_button(action),
            Control::Primary(action) => button(action, "primary", None),
            Control::Toggle(action, on) => button(action, "toggle", Some(on)),
            Control::Save(label, format) => {
                let session = use_session();
                view! { <button class=(format == Export::Html).then_some("primary") on:click=move |_| session.export(format.clone(), false)>{label}</button> }.into_any()
            }
            Control::Link(label, address) => view! { <a class="button" href=address>{label}</a> }.into_any(),
            Control::Copy(label, text) => copier(label, &text),
            Control::Open(action, key) => opener(action, key),
            Control::Picture(html) => super::text::markup(&html),
            Control::Choice(choice) => spread(&choice),
            Control::Note(text) | Control::Extent(text) => view! { <span class="hint">{text}</span> }.into_any(),
            Control::Field(_) => unreachable!("the key fixes the variant"),
        })
        .into_any(),
    }
}

fn control_key(control: &Control) -> String {
    match control {
        Control::Field(field) => format!("field {} {:?}", field.label, std::mem::discriminant(&field.input)),
        Control::Choice(choice) => format!("choice {}", choice.spread),
        other => format!("{:?}", std::mem::discriminant(other)),
    }
}

/// Enter in a box does what the row's main button does.
pub fn controls(controls: List<Control>) -> AnyView {
    let (session, all) = (use_session(), controls.clone());
    let submit = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" && crate::browser::is_within(&event, "input") && !session.busy.get() {
            let main =
                |control: &Control| if let Control::Primary(action) = control { Some(action.clone()) } else { None };
            all.with(|all| all.iter().find_map(main)).into_iter().for_each(|action| session.change(action.changes));
        }
    };
    view! { <div class="controls" on:keydown=submit>{each(controls, control_key, control)}</div> }.into_any()
}
