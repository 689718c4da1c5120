//! LaTeX to MathML that a text font can draw.

use math_core::{LatexToMathML, MathDisplay};

pub fn mathematics(latex: &str, display: MathDisplay) -> Result<String, String> {
    let markup = LatexToMathML::default()
        .convert_with_local_state(latex, display)
        .map_err(|error| format!("In the mathematics “{latex}”: {}", error.error_message()))?;
    Ok(for_text_fonts(&markup.mathml))
}

/// A browser needs a font made for mathematics to draw roots, accents and bold letters as MathML gives them.
fn for_text_fonts(markup: &str) -> String {
    let mut markup = markup
        .replace("<msqrt>", "<mrow><mn class=\"radical\">√</mn><mrow class=\"root\">")
        .replace("</msqrt>", "</mrow></mrow>")
        .replace("<mspace/><mi>", "<mspace/><mi mathvariant=\"normal\">");
    for bold in markup
        .clone()
        .chars()
        .filter(|letter| ('\u{1d400}'..='\u{1d433}').contains(letter) || ('\u{1d6a8}'..='\u{1d6e1}').contains(letter))
    {
        let plain = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(&bold.to_string()).into_owned();
        markup = markup.replace(&format!(">{bold}<"), &format!(" class=\"bold\">{plain}<"));
    }
    let accented = |part: &str| {
        let (letter, rest) = part.split_once("</mi><mo").filter(|(letter, _)| letter.matches('<').count() == 1)?;
        let (accent, rest) = rest.split_once('>')?.1.split_once("</mo></mover>")?;
        Some(format!("{letter}{}</mi>{rest}", accent.chars().map(combining).collect::<String>()))
    };
    let mut parts = markup.split("<mover accent=\"true\">");
    let start = parts.next().unwrap_or_default().to_string();
    parts.fold(start, |done, part| done + &accented(part).unwrap_or_else(|| format!("<mover accent=\"true\">{part}")))
}

/// The form of an accent that sits on the letter before it.
fn combining(accent: char) -> char {
    match accent {
        '`' => '\u{300}',
        '´' => '\u{301}',
        'ˆ' => '\u{302}',
        '˜' | '~' => '\u{303}',
        '¯' | '\u{332}' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        'ˇ' => '\u{30c}',
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_sit_on_their_letters_and_functions_are_upright() {
        for (latex, markup) in [
            (r"\hat y", "<mi>y\u{302}</mi>"),
            (r"\widehat\beta", "<mi>β\u{302}</mi>"),
            (r"\bar x", "<mi>x\u{304}</mi>"),
            (r"\overline{x}", "<mi>x\u{304}</mi>"),
            (r"\tilde u", "<mi>u\u{303}</mi>"),
            (r"\ddot y", "<mi>y\u{308}</mi>"),
            (r"\log x", ">log</mo>"),
            (r"\mathrm{Var}", "<mi mathvariant=\"normal\">Var</mi>"),
            (r"\mathbf{X}", "<mi class=\"bold\">X</mi>"),
        ] {
            let made = mathematics(latex, MathDisplay::Inline).unwrap();
            assert!(made.contains(markup), "{latex}: {made}");
        }
    }

    #[test]
    fn unclosed_brackets_do_not_hang() {
        let made = mathematics(&format!("{}x", "(".repeat(80)), MathDisplay::Block).unwrap();
        assert_eq!(made.matches('(').count(), 80);
    }
}
