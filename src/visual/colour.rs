//! Colours as users type them.

/// `#rgb`, `#rrggbb`, or a name from X's colour database. The default, for no text, is red.
pub fn parse_colour(text: &str) -> Option<u32> {
    if let Some(digits) = text.strip_prefix('#') {
        let value = u32::from_str_radix(digits, 16).ok()?;
        return match digits.len() {
            3 => Some(((value & 0xf00) << 8 | (value & 0xf0) << 4 | value & 0xf) * 0x11),
            6 => Some(value),
            _ => None,
        };
    }
    if text.is_empty() || text == "red" {
        return Some(0xff_0000);
    }
    let database = std::fs::read_to_string("/usr/share/X11/rgb.txt").ok()?;
    database.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        let mut channel = || words.next()?.parse::<u8>().ok();
        let colour = u32::from_be_bytes([0, channel()?, channel()?, channel()?]);
        words.collect::<String>().eq_ignore_ascii_case(&text.replace(' ', "")).then_some(colour)
    })
}
