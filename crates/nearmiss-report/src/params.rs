//! A trial's parameters in words.

use serde_json::Value;

/// `k = 18, split = median`, from their JSON. Other text is left as it is.
pub(crate) fn spelled(json: &str) -> String {
    serde_json::from_str(json).map_or_else(|_| json.to_owned(), |value| words(&value))
}

fn words(value: &Value) -> String {
    let inner = |value: &Value| match value {
        Value::Object(_) | Value::Array(_) => format!("({})", words(value)),
        _ => words(value),
    };
    let items: Vec<String> = match value {
        Value::String(text) => return text.clone(),
        Value::Array(items) => items.iter().map(inner).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, it)| format!("{key} = {}", inner(it))).collect()
        }
        _ => return value.to_string(),
    };
    items.join(", ")
}

#[cfg(test)]
mod tests {
    use super::spelled;

    #[test]
    fn parameters_are_spelled_without_quotes_or_braces() {
        let json = r#"{"k":18,"split":"median","inner":{"warm":true}}"#;
        assert_eq!(spelled(json), "k = 18, split = median, inner = (warm = true)");
        assert_eq!([spelled("{}"), spelled("{")], ["", "{"]);
    }
}
