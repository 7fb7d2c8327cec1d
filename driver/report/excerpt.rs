//! Shows a message to people, through miette, with excerpts of the source.

use super::message::Message;
use super::window::Window;
use crate::compiler::diagnostic::{Location, Severity};
use crate::console::printable;
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};
use std::fmt::{self, Display, Write};
use std::io::IsTerminal;
use std::sync::LazyLock;

#[derive(Debug)]
struct Excerpt {
    severity: miette::Severity,
    code: Option<String>,
    message: String,
    help: Option<String>,
    source: Option<Window>,
    related: Vec<Excerpt>,
}

impl Excerpt {
    fn new(
        message: &Message,
        severity: miette::Severity,
        text: &str,
        location: Option<&Location>,
    ) -> Excerpt {
        let window = |at| Window::new(printable(&message.file(at)).into_owned(), at);
        let source = location.map(window);
        Excerpt {
            severity,
            code: None,
            message: printable(text).into(),
            help: None,
            source,
            related: Vec::new(),
        }
    }
}

impl Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Excerpt {}

impl miette::Diagnostic for Excerpt {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.code.as_ref()?))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.source.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(LabeledSpan::underline(self.source.as_ref()?.span.clone()))))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.related.iter().map(|related| related as _)))
    }
}

static HANDLER: LazyLock<GraphicalReportHandler> = LazyLock::new(|| {
    let has_color = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let theme =
        if has_color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_show_related_as_nested(true)
});

pub fn render(message: &Message) -> String {
    let diagnostic = message.diagnostic;
    let (severity, word) = match diagnostic.severity {
        Severity::Error => (miette::Severity::Error, "error"),
        _ => (miette::Severity::Warning, "warning"),
    };
    let expansion = |(name, location): &(String, Location)| {
        Excerpt::new(
            message,
            miette::Severity::Advice,
            &format!("in the macro `{name}`"),
            Some(location),
        )
    };
    let excerpt = Excerpt {
        code: Some(format!("{word}[{}]", diagnostic.code)),
        help: diagnostic.help.as_deref().map(|help| printable(help).into()),
        related: diagnostic.expansions.iter().map(expansion).collect(),
        ..Excerpt::new(message, severity, &diagnostic.message, diagnostic.location.as_ref())
    };
    let mut text = String::new();
    let _ = HANDLER.render_report(&mut text, &excerpt);
    text.truncate(text.trim_end().len());
    for note in notes(message) {
        let _ = write!(text, "\n  note: {}", printable(&note));
    }
    text + "\n\n"
}

fn notes(message: &Message) -> Vec<String> {
    let diagnostic = message.diagnostic;
    let mut notes = diagnostic.notes.clone();
    let renamed = diagnostic.location.iter().filter(|location| location.renamed.is_some());
    notes.extend(renamed.map(|location| format!("`#line` calls this {}", message.place(location))));
    notes.extend(
        diagnostic
            .included_from
            .iter()
            .map(|location| format!("included from {}", message.place(location))),
    );
    let unplaced = || {
        message
            .source()
            .filter(|_| diagnostic.location.is_none())
            .map(|source| format!("in {source}"))
    };
    notes.extend(message.reach.sentence().or_else(unplaced));
    notes.extend(message.reproduce.iter().map(|command| format!("to see one: {command}")));
    notes
}
