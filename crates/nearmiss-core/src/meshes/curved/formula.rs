//! The formula of a curved surface, such as `r = sqrt(x^2 + y^2); (r - 0.35)^2 + z^2 - 0.01`.
//!
//! It is read as in mathematics: `-x^2` is negative, and `1/2` is a half. Its functions are those of
//! `libm`, so that a surface has the same vertices on every platform.

use crate::suggest;

/// Keeps the parser's stack, and the time of one evaluation, small.
const LONGEST: usize = 2000;
const DEEPEST: usize = 100;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const UNARY: [(&str, Unary); 13] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("exp", libm::exp),
    ("log", libm::log),
    ("sqrt", libm::sqrt),
    ("abs", libm::fabs),
    ("sign", f64::signum),
];
const BINARY: [(&str, Binary); 3] = [("min", f64::min), ("max", f64::max), ("atan2", libm::atan2)];

/// Each gives one value. The numbers are the places of earlier values, the variables first.
#[derive(Debug, Clone, Copy)]
enum Step {
    Constant(f64),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

#[derive(Debug, Clone)]
pub(super) struct Formula {
    steps: Vec<Step>,
    results: Vec<usize>,
}

impl Formula {
    /// `text` has any definitions, each ended by a semicolon, and then expressions between commas.
    pub(super) fn parse(text: &str, variables: &[&str]) -> Result<Self, String> {
        if text.len() > LONGEST {
            return Err(format!(
                "a formula may have {LONGEST} characters; name its repeated parts"
            ));
        }
        let names = variables.iter().copied().zip(0..).collect();
        let mut parser = Parser { rest: text, names, steps: Vec::new(), first: variables.len() };
        match parser.all() {
            Ok(results) => Ok(Self { steps: parser.steps, results }),
            Err(fault) => {
                let column =
                    text[..text.len() - parser.rest.trim_start().len()].chars().count() + 1;
                Err(format!("at character {column} of the formula, {fault}"))
            }
        }
    }

    pub(super) fn expressions(&self) -> usize {
        self.results.len()
    }

    /// The first `N` expressions. `values` is working space.
    pub(super) fn at<const N: usize>(&self, point: &[f64], values: &mut Vec<f64>) -> [f64; N] {
        values.clear();
        values.extend(point);
        for step in &self.steps {
            values.push(match *step {
                Step::Constant(value) => value,
                Step::Unary(function, a) => function(values[a]),
                Step::Binary(function, a, b) => function(values[a], values[b]),
            });
        }
        std::array::from_fn(|index| values[self.results[index]])
    }
}

fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 { base * base } else { libm::pow(base, exponent) }
}

struct Parser<'a> {
    rest: &'a str,
    names: Vec<(&'a str, usize)>,
    steps: Vec<Step>,
    /// The place of the first step's value.
    first: usize,
}

impl<'a> Parser<'a> {
    fn all(&mut self) -> Result<Vec<usize>, String> {
        while self.rest.contains(';') {
            let name = self.word();
            if name.is_empty() || !self.takes("=") {
                return Err("expected a definition, such as `r = sqrt(x^2 + y^2);`".into());
            }
            let value = self.sum(0)?;
            self.expect(";")?;
            self.names.insert(0, (name, value));
        }
        let results = self.list(0)?;
        match self.rest.trim_start().chars().next() {
            None => Ok(results),
            Some('=') => Err("`=` is not wanted; for `f = g`, write `f - (g)`".into()),
            Some(other) => Err(format!("expected an operator such as `*`, but found `{other}`")),
        }
    }

    fn list(&mut self, depth: usize) -> Result<Vec<usize>, String> {
        let mut values = vec![self.sum(depth)?];
        while self.takes(",") {
            values.push(self.sum(depth)?);
        }
        Ok(values)
    }

    fn sum(&mut self, depth: usize) -> Result<usize, String> {
        self.chain([("+", |a, b| a + b), ("-", |a, b| a - b)], depth, |parser, depth| {
            parser.chain([("*", |a, b| a * b), ("/", |a, b| a / b)], depth, Self::factor)
        })
    }

    /// Operands between operators of one rank, from left to right.
    fn chain(
        &mut self,
        operators: [(&str, Binary); 2],
        depth: usize,
        operand: fn(&mut Self, usize) -> Result<usize, String>,
    ) -> Result<usize, String> {
        let mut left = operand(self, depth)?;
        while let Some((_, operator)) = operators.into_iter().find(|it| self.takes(it.0)) {
            let right = operand(self, depth)?;
            left = self.push(Step::Binary(operator, left, right));
        }
        Ok(left)
    }

    fn factor(&mut self, depth: usize) -> Result<usize, String> {
        if depth > DEEPEST {
            return Err("the nesting is too deep; name an inner part, as in `r = x^2; ...`".into());
        }
        if self.takes("-") {
            return self.factor(depth + 1).map(|value| self.push(Step::Unary(|x| -x, value)));
        }
        let base = self.atom(depth + 1)?;
        if self.takes("^") || self.takes("**") {
            return self.factor(depth + 1).map(|to| self.push(Step::Binary(power, base, to)));
        }
        Ok(base)
    }

    fn atom(&mut self, depth: usize) -> Result<usize, String> {
        if self.takes("(") {
            let value = self.sum(depth)?;
            return self.expect(")").map(|()| value);
        }
        let (before, name) = (self.rest.trim_start(), self.word());
        if name.is_empty() {
            return self.number();
        }
        let fault = if self.takes("(") {
            let arguments = self.list(depth)?;
            self.expect(")")?;
            let unary = UNARY.iter().find(|it| it.0 == name);
            match (unary, BINARY.iter().find(|it| it.0 == name), &arguments[..]) {
                (Some(&(_, it)), _, &[a]) => return Ok(self.push(Step::Unary(it, a))),
                (_, Some(&(_, it)), &[a, b]) => return Ok(self.push(Step::Binary(it, a, b))),
                (Some(_), ..) => format!("`{name}` takes one argument"),
                (_, Some(_), _) => format!("`{name}` takes two arguments"),
                (None, None, _) => {
                    let known = UNARY.iter().map(|it| it.0).chain(BINARY.iter().map(|it| it.0));
                    format!("`{name}` is no function; {}", suggest(name, known))
                }
            }
        } else if let Some(&(_, value)) = self.names.iter().find(|it| it.0 == name) {
            return Ok(value);
        } else if name == "pi" {
            return Ok(self.push(Step::Constant(std::f64::consts::PI)));
        } else {
            let known = self.names.iter().map(|it| it.0).chain(["pi"]);
            format!("`{name}` is no variable; {}", suggest(name, known))
        };
        self.rest = before;
        Err(fault)
    }

    /// The longest number that the text starts with.
    fn number(&mut self) -> Result<usize, String> {
        let most = self.rest.find(|it: char| !it.is_ascii_digit() && !".eE+-".contains(it));
        let ends = (1..=most.unwrap_or(self.rest.len())).rev();
        let found = ends.filter_map(|end| Some((end, self.rest[..end].parse().ok()?))).next();
        let (end, value) = found.ok_or("expected a number, a variable or `(`")?;
        self.rest = &self.rest[end..];
        Ok(self.push(Step::Constant(value)))
    }

    /// Empty unless a letter is next.
    fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let end = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
        let word;
        (word, self.rest) =
            rest.split_at(if rest.starts_with(char::is_alphabetic) { end } else { 0 });
        word
    }

    fn takes(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<(), String> {
        if self.takes(symbol) { Ok(()) } else { Err(format!("expected an operator or `{symbol}`")) }
    }

    fn push(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.first + self.steps.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_is_read_as_in_mathematics() {
        for (text, value) in [
            ("-x^2", -9.0),
            ("1/2 - x - 1", -3.5),
            ("2^x^2 / 2**-1", 1024.0),
            ("1e-1*10+x*-2", -5.0),
            ("r = x + 1; r = r * r; max(r, sqrt(x^2 + r)) + cos(pi)", 15.0),
        ] {
            let formula = Formula::parse(text, &["x"]).unwrap();
            assert_eq!(formula.at(&[3.0], &mut Vec::new()), [value], "{text}");
        }
    }

    #[test]
    fn a_fault_has_its_place_and_its_cure() {
        for (text, fault) in [
            ("2x", "character 2 of the formula, expected an operator"),
            ("x + sinn(x)", "character 5 of the formula, `sinn` is no function"),
            ("x^2 = 1", "write `f - (g)`"),
            ("(x", "or `)`"),
            ("min(x)", "two arguments"),
            ("x × é", "found `×`"),
            ("", "expected a number"),
            (&"(".repeat(900), "too deep"),
        ] {
            let said = Formula::parse(text, &["x"]).unwrap_err();
            assert!(said.contains(fault), "{said}");
        }
    }
}
