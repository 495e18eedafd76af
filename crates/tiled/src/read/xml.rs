//! Parses `.tmx`, `.tsx` and `.tx` files.

use std::fmt::Display;

use fixmunk_parts::{Cause, LoadError};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::{Document, Element, Place};

/// The root element. Cells that are saved as one `<tile>` each become comma-separated text.
pub fn parse(mut document: Document<'_>) -> Result<Element, LoadError> {
    let mut reader = Reader::from_str(document.text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    loop {
        let offset = reader.buffer_position() as usize;
        let event = (reader.read_event())
            .map_err(|why| malformed(&document.place(reader.error_position() as usize), why))?;
        let bad = |why: &dyn Display| malformed(&document.place(offset), why);
        match (event, open.last_mut()) {
            (Event::Start(tag), Some(parent)) if is_cell(&tag, parent) => {
                let attributes = attributes(&tag).map_err(|why| bad(&why))?;
                let gid = attributes.iter().find(|(name, _)| name == "gid");
                parent.text.extend([gid.map_or("0", |(_, gid)| gid), ","]);
                reader.read_to_end(tag.name()).map_err(|why| bad(&why))?;
            }
            (Event::Start(tag), _) => {
                let attributes = attributes(&tag).map_err(|why| bad(&why))?;
                let element = document.element(tag.name().0, offset, open.len())?;
                open.push(Element { attributes, ..element });
            }
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some(closed), Some(parent)) => parent.children.push(closed),
                (Some(root), None) => return Ok(root),
                (None, _) => return Err(bad(&"nothing is open")),
            },
            (Event::Text(text), Some(parent)) => parent.text.push_str(&text),
            (Event::CData(text), Some(parent)) => parent.text.push_str(&text),
            (Event::GeneralRef(name), Some(parent)) => {
                parent.text.push_str(&unescape(&format!("&{};", &*name)).map_err(|why| bad(&why))?);
            }
            (Event::Eof, Some(parent)) => {
                return Err(bad(&format_args!("the file ends inside <{}>", parent.tag)));
            }
            (Event::Eof, None) => return Err(bad(&"the file has no elements")),
            _ => {}
        }
    }
}

fn is_cell(tag: &BytesStart<'_>, parent: &Element) -> bool {
    tag.name().0 == "tile" && matches!(&*parent.tag, "data" | "chunk")
}

fn attributes(tag: &BytesStart<'_>) -> quick_xml::Result<Vec<(String, String)>> {
    let owned = tag.attributes().map(|attribute| {
        let attribute = attribute?;
        Ok((attribute.key.0.into(), attribute.normalized_value(XmlVersion::Implicit1_0)?.into()))
    });
    owned.collect()
}

fn malformed(place: &Place, why: impl Display) -> LoadError {
    place.error(Cause::Malformed(format!("not valid XML: {why}")))
}
