use crate::{List, Str};

/// Declines every text, so the standard library's own parser reads it. Compiled natively, that needs no help.
pub fn json_scan(_: &mut [Str], _: &str) -> List<i64> {
    List::empty()
}

pub fn json_quote(text: &str) -> Str {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for scalar in text.chars() {
        match scalar {
            '"' | '\\' => quoted.extend(['\\', scalar]),
            '\x08' => quoted.push_str("\\b"),
            '\x0c' => quoted.push_str("\\f"),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            '\0'..='\x1f' => quoted.push_str(&format!("\\u{:04x}", scalar as u32)),
            _ => quoted.push(scalar),
        }
    }
    quoted.push('"');
    Str::from(quoted)
}
