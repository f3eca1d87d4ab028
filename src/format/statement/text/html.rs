//! Takes the tags out of HTML.

use regex::{Captures, Regex};

use crate::format::statement::pattern::{regex, replace};

/// Only a known name is a tag, since Markdown may have `a<b` and `c>d` in one line.
fn tag() -> &'static Regex {
    regex!(
        "(?i)<(/?)(a|b|i|p|u|s|br|hr|h[1-6]|li|ol|ul|dl|dt|dd|em|tt|td|th|tr|div|img|pre|",
        "sub|sup|var|big|kbd|body|code|font|head|html|link|main|meta|samp|span|small|",
        r"table|tbody|thead|title|center|strong|section|article)(\s+[a-z\-]+\s*=[^<>]*|",
        r"\s*/?)>"
    )
}

pub fn has_tags(text: &str) -> bool {
    tag().is_match(text)
}

/// In a page, a line break outside `<pre>` is only a space.
pub fn to_text(html: &str, is_page: bool) -> String {
    let mut text = html.to_owned();
    let hidden = regex!(r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->");
    replace(&mut text, hidden, "");
    if is_page {
        replace(
            &mut text,
            regex!(r"(?is)(<pre\b.*?</pre>)|\s+"),
            |found: &Captures| found.get(1).map_or(" ", |pre| pre.as_str()).to_owned(),
        );
    }
    let code = regex!(r#"(?i)<span class="tex-font-style-tt">([^<]*)</span>"#);
    replace(&mut text, code, "\"$1\"");
    replace(&mut text, tag(), |found: &Captures| {
        let is_closing = !found[1].is_empty();
        match found[2].to_lowercase().as_str() {
            "sub" | "sup" if is_closing => "}",
            "sub" => "_{",
            "sup" => "^{",
            "code" | "tt" | "samp" | "kbd" => "\"",
            "img" => " [image] ",
            "td" | "th" => " ",
            "br" => "\n",
            "li" if !is_closing => "\n\n- ",
            "a" | "b" | "i" | "u" | "s" | "em" | "var" | "big" | "font" | "span" | "small"
            | "strong" => "",
            _ => "\n\n",
        }
    });
    text
}
