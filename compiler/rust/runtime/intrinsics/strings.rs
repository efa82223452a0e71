use crate::{fail, List, Str};

const OUT_OF_RANGE: &str = "IndexError: string index out of range";

pub fn str_append(text: &mut Str, tail: &Str) {
    text.append(tail);
}

pub fn str_at(text: &Str, index: i64) -> Str {
    let length = text.length() as i64;
    if !(-length..length).contains(&index) {
        fail(OUT_OF_RANGE);
    }
    let position = if index < 0 { index + length } else { index } as usize;
    text.scalars(position, position + 1)
}

pub fn str_range(text: &Str, start: i64, stop: i64) -> Str {
    let stop = stop.clamp(0, text.length() as i64);
    text.scalars(start.clamp(0, stop) as usize, stop as usize)
}

#[inline]
pub fn str_byte_length(text: &str) -> i64 {
    text.len() as i64
}

pub fn str_at_byte(text: &str, offset: i64) -> Str {
    match text.get(offset as usize..).and_then(|rest| rest.chars().next()) {
        Some(scalar) => from_scalar(scalar),
        None => fail(OUT_OF_RANGE),
    }
}

fn from_scalar(scalar: char) -> Str {
    Str::from(&*scalar.encode_utf8(&mut [0; 4]))
}

pub fn str_code_point(text: &str) -> i64 {
    text.chars().next().map_or(-1, |scalar| scalar as i64)
}

pub fn str_from_code_point(code: i64) -> Str {
    from_scalar(u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER))
}

pub fn str_contains(text: &str, part: &str) -> bool {
    text.contains(part)
}

pub fn str_starts_with(text: &str, prefix: &str) -> bool {
    text.starts_with(prefix)
}

pub fn str_ends_with(text: &str, suffix: &str) -> bool {
    text.ends_with(suffix)
}

pub fn str_upper(text: &str) -> Str {
    Str::from(text.to_uppercase())
}

pub fn str_lower(text: &str) -> Str {
    Str::from(text.to_lowercase())
}

pub fn str_strip(text: &str) -> Str {
    Str::from(text.trim())
}

pub fn str_replace(text: &str, from: &str, to: &str) -> Str {
    Str::from(text.replace(from, to))
}

pub fn str_split(text: &str, separator: &str) -> List<Str> {
    match *separator.as_bytes() {
        [code] => text.split(char::from(code)).map(Str::from).collect(),
        _ => text.split(separator).map(Str::from).collect(),
    }
}

pub fn str_split_whitespace(text: &str) -> List<Str> {
    text.split_whitespace().map(Str::from).collect()
}

pub fn str_join(separator: &str, parts: &[Str]) -> Str {
    Str::from(parts.iter().map(|part| &**part).collect::<Vec<_>>().join(separator))
}

pub fn str_debug(text: &str) -> Str {
    Str::from(format!("{text:?}"))
}

pub fn str_encode(text: &str) -> List<u8> {
    List::from(text.as_bytes().to_vec())
}

pub fn utf8_valid_prefix(bytes: &[u8]) -> i64 {
    std::str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len) as i64
}

pub fn utf8_decode_lossy(bytes: &[u8]) -> Str {
    Str::from(&*String::from_utf8_lossy(bytes))
}
