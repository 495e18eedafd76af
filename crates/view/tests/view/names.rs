//! Users' text stays text.

use super::*;
use serde_json::json;

const NAME: &str = r#"<!--<script>"a" & 'b' ]]><b onclick=x>"#;
const TITLE: &str = "</title></script><script>alert(1)</script>";

fn picture(format: Format, name: &str, title: &str) -> String {
    let level = json!({"bodies": {name: {"shapes": [{"circle": 1}]}}});
    text(&film(format, Options { title: title.into(), ..square() }, level, 0))
}

fn titles(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let titles = document.descendants().filter(|node| node.has_tag_name("title"));
    titles.map(|node| node.text().unwrap().into()).collect()
}

#[test]
fn markup_in_names_stays_text_in_an_svg() {
    assert_eq!(titles(&picture(Format::Svg, NAME, TITLE)), [TITLE, NAME]);
}

#[test]
fn characters_that_xml_forbids_do_not_spoil_an_svg() {
    let svg = picture(Format::Svg, "é\u{ffff}", "a\u{0}\u{1b}");
    assert_eq!(titles(&svg), ["a\u{fffd}\u{fffd}", "é\u{fffd}"]);
}

#[test]
fn markup_in_names_adds_no_tag_to_a_page() {
    let page = picture(Format::Html, NAME, TITLE);
    let plain = picture(Format::Html, "ball", "level");
    assert_eq!(page.matches('<').count(), plain.matches('<').count());
    let data = data_in(&page);
    assert_eq!((&data["title"], &data["names"]), (&json!(TITLE), &json!([NAME])));
}
