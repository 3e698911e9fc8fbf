//! ARM templates are JSON with comments, and with line breaks within strings.

/// Whether a text says that it is a template or its parameters.
pub fn is_of_arm(text: &str) -> bool {
    ["eploymentTemplate.json", "eploymentParameters.json"]
        .iter()
        .any(|sign| text.contains(sign))
}

/// As plain JSON, with everything still on its line.
pub fn strict(text: &str) -> String {
    let (mut plain, mut letters) = (String::with_capacity(text.len()), text.chars().peekable());
    // The line breaks of the string that is open.
    let mut within: Option<usize> = None;
    while let Some(letter) = letters.next() {
        match (letter, &mut within, letters.peek()) {
            ('\\', Some(_), _) => plain.extend([letter].into_iter().chain(letters.next())),
            ('"', Some(breaks), _) => {
                plain.push(letter);
                plain.push_str(&"\n".repeat(*breaks));
                within = None;
            }
            ('\n' | '\r' | '\t', Some(breaks), _) => {
                *breaks += usize::from(letter == '\n');
                plain.push(' ');
            }
            ('"', None, _) => {
                plain.push(letter);
                within = Some(0);
            }
            ('/', None, Some('/')) => plain.extend(letters.find(|it| *it == '\n')),
            ('/', None, Some('*')) => {
                letters.next();
                while let Some(inner) = letters.next() {
                    if inner == '*' && letters.next_if_eq(&'/').is_some() {
                        break;
                    }
                    plain.extend((inner == '\n').then_some(inner));
                }
            }
            _ => plain.push(letter),
        }
    }
    plain
}
