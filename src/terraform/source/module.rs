//! One module's source, parsed, by the names that expressions use.

use std::collections::HashMap;

use hcl_edit::expr::{Expression, Traversal, TraversalOperator};
use hcl_edit::structure::{Block, Body};
use hcl_edit::visit::{Visit, visit_traversal};

/// A syntax tree takes many times the size of its text.
const MAX_BYTES: usize = 4 << 20;
/// The parser bounds its own depth, but needs more room for that than its caller may have left.
const PARSER_STACK_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Module {
    locals: HashMap<String, Expression>,
    /// By `var.NAME`, `output.NAME`, `module.NAME`, `provider.NAME[.ALIAS]`, `TYPE.NAME` or `data.TYPE.NAME`.
    blocks: HashMap<String, Body>,
}

impl Module {
    /// `None` unless all of it is understood. Files in JSON and override files are not, and could change any block.
    pub fn parse(files: &[(String, Vec<u8>)]) -> Option<Self> {
        if files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > MAX_BYTES {
            return None;
        }
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES);
            let parser = thread.spawn_scoped(scope, || Self::parse_here(files));
            parser.ok()?.join().ok()?
        })
    }

    fn parse_here(files: &[(String, Vec<u8>)]) -> Option<Self> {
        let mut module = Self::default();
        // A folder's own entry has no name.
        for (name, bytes) in files.iter().filter(|(name, _)| !name.is_empty()) {
            let stem = name.strip_suffix(".tf").or(name.strip_suffix(".tofu"))?;
            if stem == "override" || stem.ends_with("_override") {
                return None;
            }
            let text = std::str::from_utf8(bytes).ok()?;
            let body = hcl_edit::parser::parse_body(text.trim_start_matches('\u{feff}')).ok()?;
            for block in body.into_blocks() {
                module.add(block)?;
            }
        }
        Some(module)
    }

    /// `None` for a name that is taken.
    fn add(&mut self, block: Block) -> Option<()> {
        let labels: Vec<&str> = block.labels.iter().map(|label| label.as_str()).collect();
        let alias = argument(&block.body, "alias").and_then(Expression::as_str);
        let name = match (block.ident.as_str(), labels.as_slice(), alias) {
            ("locals", ..) => {
                for local in block.body.into_attributes() {
                    let name = local.key.as_str().to_owned();
                    if self.locals.insert(name, local.value).is_some() {
                        return None;
                    }
                }
                return Some(());
            }
            ("variable", [name], _) => format!("var.{name}"),
            ("provider", [name], Some(alias)) => format!("provider.{name}.{alias}"),
            (word @ ("output" | "module" | "provider"), [name], _) => format!("{word}.{name}"),
            ("resource", [kind, name], _) => format!("{kind}.{name}"),
            ("data", [kind, name], _) => format!("data.{kind}.{name}"),
            _ => return Some(()),
        };
        self.blocks.insert(name, block.body).is_none().then_some(())
    }

    pub fn local(&self, name: &str) -> Option<&Expression> {
        self.locals.get(name)
    }

    pub fn block(&self, name: &str) -> Option<&Body> {
        self.blocks.get(name)
    }

    /// What a local value (`local.NAME`) or a block refers to, without indexes.
    pub fn mentions(&self, name: &str) -> Vec<String> {
        let mut mentions = Mentions::default();
        if let Some(local) = name.strip_prefix("local.").and_then(|it| self.local(it)) {
            mentions.visit_expr(local);
        } else if let Some(body) = self.block(name) {
            mentions.visit_body(body);
        }
        mentions.0
    }
}

/// The expression that a block gives to an argument.
pub fn argument<'a>(body: &'a Body, name: &str) -> Option<&'a Expression> {
    body.get_attribute(name).map(|attribute| &attribute.value)
}

#[derive(Default)]
struct Mentions(Vec<String>);

impl Visit for Mentions {
    fn visit_traversal(&mut self, traversal: &Traversal) {
        if let Some(root) = traversal.expr.as_variable() {
            let mut names = vec![root.as_str()];
            for operator in &traversal.operators {
                if let TraversalOperator::GetAttr(name) = operator.value() {
                    names.push(name.as_str());
                }
            }
            self.0.push(names.join("."));
        }
        visit_traversal(self, traversal);
    }
}
