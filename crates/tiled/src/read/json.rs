//! Parses `.tmj`, `.tsj` and `.tj` files to the elements that the same file would have as XML.

use std::collections::BTreeMap;

use fixmunk_parts::{Cause, LoadError};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::element::{Document, Element, Place};

/// The root element. It is tagged by its `type`, or as `expected` if it has none.
pub fn parse(mut document: Document<'_>, expected: &str) -> Result<Element, LoadError> {
    let root: &RawValue = serde_json::from_str(document.text).map_err(|why| {
        let place = Place { line: Some(why.line()), ..document.place(0) };
        place.error(Cause::Malformed(format!("not valid JSON: {why}")))
    })?;
    let mut root = document.object(expected, root, 0)?;
    root.tag = root.get("type").unwrap_or(expected).into();
    Ok(root)
}

/// A point whose numbers are still text.
#[derive(Deserialize)]
struct Point<'a> {
    #[serde(borrow)]
    x: &'a RawValue,
    #[serde(borrow)]
    y: &'a RawValue,
}

impl<'a> Document<'a> {
    fn object(
        &mut self,
        tag: &str,
        json: &'a RawValue,
        depth: usize,
    ) -> Result<Element, LoadError> {
        let mut element = self.element(tag, self.offset_of(json), depth)?;
        let fields: BTreeMap<String, &RawValue> = self.read(json, tag, "an object")?;
        for (key, value) in fields {
            if let Some(text) = self.scalar(value)? {
                element.attributes.push((key.clone(), text));
            }
            if value.get() != "null" {
                self.add_children(&mut element, &key, value, depth + 1)?;
            }
        }
        if tag == "layer" {
            self.gather_cells(&mut element, self.offset_of(json))?;
        }
        Ok(element)
    }

    fn add_children(
        &mut self,
        parent: &mut Element,
        key: &str,
        value: &'a RawValue,
        depth: usize,
    ) -> Result<(), LoadError> {
        let offset = self.offset_of(value);
        match key {
            "layers" | "tilesets" | "tiles" | "objects" | "chunks" => {
                parent.children.extend(self.list(key, &key[..key.len() - 1], value, depth)?);
            }
            "tileset" | "object" | "objectgroup" | "tileoffset" | "text"
                if parent.tag != "text" =>
            {
                parent.children.push(self.object(key, value, depth)?);
            }
            "properties" => {
                let children = self.list(key, "property", value, depth)?;
                parent.children.push(Element { children, ..self.element(key, offset, depth)? });
            }
            "ellipse" | "capsule" | "point" if value.get() == "true" => {
                parent.children.push(self.element(key, offset, depth)?);
            }
            "polygon" | "polyline" => {
                let points: Vec<Point<'_>> = self.read(value, key, "a list of points")?;
                let points = points.iter().map(|Point { x, y }| format!("{x},{y} ")).collect();
                let attributes = vec![("points".into(), points)];
                parent.children.push(Element { attributes, ..self.element(key, offset, depth)? });
            }
            "data" => {
                let list = || value.get().trim_matches(['[', ']']).into();
                parent.text = self.scalar(value)?.unwrap_or_else(list);
            }
            _ => {}
        }
        Ok(())
    }

    fn list(
        &mut self,
        key: &str,
        tag: &str,
        json: &'a RawValue,
        depth: usize,
    ) -> Result<Vec<Element>, LoadError> {
        let items: Vec<&RawValue> = self.read(json, key, "a list, as Tiled writes since 1.2")?;
        items.into_iter().map(|item| self.object(tag, item, depth)).collect()
    }

    /// Tags a layer by its type, and moves a tile layer's cells into a `data` child.
    fn gather_cells(&mut self, layer: &mut Element, offset: usize) -> Result<(), LoadError> {
        let kind: String = layer.require("type")?;
        if kind != "tilelayer" {
            layer.tag = kind;
            return Ok(());
        }
        let mut data = self.element("data", offset, 0)?;
        data.attributes = (layer.attributes)
            .extract_if(.., |(name, _)| name == "encoding" || name == "compression")
            .collect();
        data.children = layer.children.extract_if(.., |child| child.tag == "chunk").collect();
        data.text = std::mem::take(&mut layer.text);
        layer.children.push(data);
        Ok(())
    }

    /// The text of a string, a number or a boolean.
    fn scalar(&self, json: &'a RawValue) -> Result<Option<String>, LoadError> {
        match json.get().as_bytes().first() {
            Some(b'"') => self.read(json, "text", "valid Unicode").map(Some),
            Some(b'{' | b'[' | b'n') => Ok(None),
            _ => Ok(Some(json.get().into())),
        }
    }

    fn read<T: Deserialize<'a>>(
        &self,
        json: &'a RawValue,
        what: &str,
        expected: &str,
    ) -> Result<T, LoadError> {
        serde_json::from_str(json.get()).map_err(|_| {
            let cause = Cause::Malformed(format!("the {what} must be {expected}"));
            self.place(self.offset_of(json)).error(cause)
        })
    }

    fn offset_of(&self, json: &RawValue) -> usize {
        self.text.substr_range(json.get()).map_or_default(|range| range.start)
    }
}
