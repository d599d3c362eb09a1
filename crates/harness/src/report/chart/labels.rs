//! Shortens names to fit in a chart, while keeping different names distinguishable.

/// The assumed width of a character in pixels. Text widths are estimated because no font is available to
/// measure them.
const CHARACTER: f64 = 6.7;

pub fn text_width(text: &str) -> i32 {
    let broad = text.matches(['m', 'w', 'M', 'W']).count() as f64 * 0.7;
    let capitals = text.matches(char::is_uppercase).count() as f64 * 0.2;
    ((columns(text) as f64 + broad + capitals) * CHARACTER) as i32
}

/// Returns the width of `text` in columns. Characters from U+2E80 (the first CJK block) upwards count as two,
/// because they are about twice as wide.
fn columns(text: &str) -> usize {
    text.chars().map(|char| if char >= '\u{2e80}' { 2 } else { 1 }).sum()
}

/// Shortens `name` to at most `longest` columns by replacing its middle with `…`. Both ends are kept, because
/// that is where names tend to differ.
pub fn clipped(name: &str, longest: usize) -> String {
    let mut chars: Vec<char> = name.chars().collect();
    let mut text = name.to_owned();
    while columns(&text) > longest {
        let kept = (chars.len() - 1).min(longest);
        chars.drain(kept / 2..chars.len() - kept.div_ceil(2));
        text = chars[..kept / 2].iter().chain(&['…']).chain(&chars[kept / 2..]).collect();
    }
    text
}

/// Shortens each name to at most `longest` columns. If different names would get the same label, their labels
/// show the part where they differ instead.
pub fn distinct_labels(names: &[&str], longest: usize) -> Vec<String> {
    let plain: Vec<String> = names.iter().map(|name| clipped(name, longest)).collect();
    let mut labels: Vec<String> = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let alike =
            names.iter().zip(&plain).filter(|(other, label)| *other != name && **label == plain[index]);
        let shared =
            alike.map(|(other, _)| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count()).min();
        let mut label = shared.map_or_else(
            || plain[index].clone(),
            |shared| {
                clipped(
                    &format!(
                        "…{}…",
                        name.chars().skip(shared.saturating_sub(6)).take(longest - 2).collect::<String>()
                    ),
                    longest,
                )
            },
        );
        if labels.iter().zip(names).any(|(earlier, other)| *earlier == label && other != name) {
            label = format!("{} ({})", clipped(name, longest - 5), index + 1);
        }
        labels.push(label);
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_broad_letters_gets_the_room_that_a_broad_font_takes() {
        // This name is 82 pixels wide in 12-pixel DejaVu Sans.
        assert!(text_width("maze-random") >= 82);
        assert_eq!(clipped("maze-random", 11), "maze-random");
    }

    #[test]
    fn names_that_differ_only_in_the_middle_stay_apart() {
        let long = |middle: &str| format!("{0}{middle}{0}", "x".repeat(40));
        let names = [
            long("-O2"),
            long("-O3"),
            long(&(long("") + "a")),
            long(&(long("") + "b")),
            "short".into(),
            "short".into(),
        ];
        let labels = distinct_labels(&names.each_ref().map(String::as_str), 28);
        assert!(
            labels[0].contains("-O2")
                && labels[1].contains("-O3")
                && labels[2] != labels[3]
                && labels[4..] == ["short"; 2],
            "{labels:?}"
        );
        assert!(labels.iter().all(|label| label.chars().count() <= 28));
    }
}
