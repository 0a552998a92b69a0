//! `postBuild`: variables in the style of bash.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::checkout::render::limits::check_size;

/// Defaults that hold variables that have defaults.
const MAX_NESTING: usize = 16;

/// The variables of one Flux Kustomization, and what has been noted while they were filled in.
#[derive(Default)]
pub struct Substitution {
    pub values: HashMap<String, String>,
    /// Some could not be read. An unknown one then stays as a placeholder, instead of becoming empty.
    pub is_incomplete: bool,
    /// The expressions that were not understood, and stay as they are.
    pub unsupported: Vec<String>,
    /// The names that had no value and no default.
    pub unset: BTreeSet<String>,
    /// The values that come from a Secret.
    pub secret_values: HashSet<String>,
    /// What has been put in for those, be it whole, in part or changed.
    pub secrets_put_in: BTreeSet<String>,
    /// The bytes that have been put in.
    added: usize,
}

impl Substitution {
    pub fn substitute(&mut self, text: &str) -> Result<String, String> {
        self.substitute_within(text, 0)
    }

    fn substitute_within(&mut self, mut rest: &str, depth: usize) -> Result<String, String> {
        let mut result = String::new();
        while let Some((before, after)) = rest.split_once('$') {
            result.push_str(before);
            let Some(inside) = after.strip_prefix('{') else {
                result.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            let end = closing_brace(inside).filter(|_| depth < MAX_NESTING);
            let end = end.ok_or("a `${` is not closed, or is nested too deeply; correct it, or write `$${`")?;
            let value = self.evaluate(&inside[..end], depth)?.unwrap_or_else(|| format!("${{{}}}", &inside[..end]));
            self.added += value.len();
            check_size(self.added, "what its variables become")?;
            result.push_str(&value);
            rest = &inside[end + 1..];
        }
        Ok(result + rest)
    }

    /// `None` to leave the expression as it is.
    fn evaluate(&mut self, expression: &str, depth: usize) -> Result<Option<String>, String> {
        let name_end = expression.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(expression.len());
        let (name, operation) = expression.split_at(name_end);
        let known = self.values.get(name).cloned();
        let default = [":=", ":-", "=", "-"].iter().find_map(|operator| operation.strip_prefix(operator));
        if let Some(default) = default.filter(|_| known.as_deref().unwrap_or_default().is_empty()) {
            return self.substitute_within(default, depth + 1).map(Some);
        }
        if known.is_none() && self.is_incomplete {
            return Ok(None);
        }
        if known.is_none() && !name.is_empty() {
            self.unset.insert(name.to_owned());
        }
        let value = known.unwrap_or_default();
        let is_secret = self.secret_values.contains(&value);
        let result =
            if default.is_some() { Some(value) } else { apply(operation, &value)? }.filter(|_| !name.is_empty());
        if result.is_none() {
            self.unsupported.push(format!("${{{expression}}}"));
        }
        self.secrets_put_in.extend(result.iter().filter(|_| is_secret).cloned());
        Ok(result)
    }
}

/// `None` for an operation that is not known.
fn apply(operation: &str, value: &str) -> Result<Option<String>, String> {
    let is_plain = !operation.contains(['*', '?', '[', '$', '\\']);
    let (operator, operand) =
        operation.split_at(operation.len() - operation.trim_start_matches(['/', '#', '%', ':']).len());
    let (old, new) = operand.split_once('/').unwrap_or((operand, ""));
    Ok(match operator {
        "" if operand.is_empty() => Some(value.into()),
        "" if operand == "^^" => Some(value.to_uppercase()),
        "" if operand == ",," => Some(value.to_lowercase()),
        ":" => {
            let (start, length) =
                operand.split_once(':').map_or((operand, None), |(start, length)| (start, Some(length)));
            let numbers = start.parse().ok().zip(length.map_or(Some(usize::MAX), |length| length.parse().ok()));
            numbers.map(|(start, length)| value.chars().skip(start).take(length).collect())
        }
        "#" | "##" if is_plain => Some(value.strip_prefix(operand).unwrap_or(value).into()),
        "%" | "%%" if is_plain => Some(value.strip_suffix(operand).unwrap_or(value).into()),
        "/" if is_plain => Some(value.replacen(old, new, 1)),
        "//" if is_plain => {
            check_size(value.matches(old).count().saturating_mul(new.len()), "what its variables become")?;
            Some(value.replace(old, new))
        }
        _ => None,
    })
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (index, _) in text.match_indices(['{', '}']) {
        match (&text[index..=index], depth) {
            ("}", 0) => return Some(index),
            ("}", _) => depth -= 1,
            _ => depth += usize::from(text[..index].ends_with('$')),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::Substitution;

    fn variables() -> Substitution {
        let values = [("tag", "v1.2.3"), ("empty", "")].map(|(name, value)| (name.into(), value.into())).into();
        Substitution { values, ..Substitution::default() }
    }

    #[test]
    fn the_forms_that_flux_documents_are_filled_in() {
        let cases = [
            ("a:${tag} $tag ${none}.", "a:v1.2.3 $tag ."),
            ("$${tag}", "${tag}"),
            ("${none:=x} ${empty:-y} ${tag:=z} ${none:=${tag}}", "x y v1.2.3 v1.2.3"),
            ("${tag:1} ${tag:1:3} ${tag#v} ${tag%.3}", "1.2.3 1.2 1.2.3 v1.2"),
            ("${tag/./-} ${tag//./-} ${tag^^}", "v1-2.3 v1-2-3 V1.2.3"),
        ];
        for (text, filled) in cases {
            assert_eq!(variables().substitute(text).unwrap(), filled);
        }
    }

    #[test]
    fn any_other_form_stays_and_is_named() {
        let mut variables = variables();
        assert_eq!(variables.substitute("${tag%.*} ${#tag}").unwrap(), "${tag%.*} ${#tag}");
        assert_eq!(variables.unsupported, ["${tag%.*}", "${#tag}"]);
    }

    #[test]
    fn no_text_panics_and_an_escaped_one_comes_back() {
        use proptest::test_runner::{Config, RngSeed, TestRunner};

        let config =
            Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let holds = |text: String| {
            let _ = variables().substitute(&text);
            assert_eq!(variables().substitute(&text.replace('$', "$$")).unwrap(), text);
            Ok(())
        };
        TestRunner::new(config).run(&r"(\$\{|tag|[$}{:=/#%^,é09-]){0,12}", holds).unwrap();
    }
}
