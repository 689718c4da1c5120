//! Unicode's two ways to write an accented letter. The page borrows the browser's tables, which keeps its download small.

#[cfg(not(feature = "app"))]
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

/// With each letter and its accents as one character.
pub fn composed(text: &str) -> String {
    #[cfg(feature = "app")]
    return js_sys::JsString::from(text).normalize("NFC").into();
    #[cfg(not(feature = "app"))]
    ComposingNormalizerBorrowed::new_nfc().normalize(text).into()
}

/// With each accent as a character of its own.
pub fn decomposed(text: &str) -> String {
    #[cfg(feature = "app")]
    return js_sys::JsString::from(text).normalize("NFD").into();
    #[cfg(not(feature = "app"))]
    DecomposingNormalizerBorrowed::new_nfd().normalize(text).into()
}
