//! Reads the cubic-grid problems of BurrTools' `.xmpuzzle` files.

use std::collections::HashSet;
use std::io::Read;

use roxmltree::{Document, Node, ParsingOptions};

use super::validate::{MAX_CELLS, MAX_COLOUR, MAX_PIECE_CELLS, MAX_PIECES, over_limit, volume};
use crate::capabilities::{Blueprint, Part, Voxel};
use crate::store::text::{MEGABYTE, decode, size};
use crate::store::{InputError, excerpt};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const MAX_XML_BYTES: u64 = 64 * MEGABYTE;
const MAX_XML_NODES: u32 = 4_000_000;
/// Stored disassemblies nest once per piece, and the parser recurses.
const MAX_NESTING: usize = 256;

pub(crate) fn is_xmpuzzle(bytes: &[u8]) -> bool {
    // The first byte of text, past any byte-order mark and the zeroes of UTF-16.
    let first = bytes.iter().find(|byte| byte.is_ascii_graphic());
    bytes.starts_with(&GZIP_MAGIC) || first == Some(&b'<')
}

/// One problem, counted from 1, and notes about the choice.
pub(super) fn read(bytes: &[u8], problem: Option<usize>) -> Result<(Blueprint, Vec<String>), InputError> {
    let text = if bytes.starts_with(&GZIP_MAGIC) { decode(&gunzip(bytes)?) } else { decode(bytes) }?;
    check_nesting(&text)?;
    let options = ParsingOptions { nodes_limit: MAX_XML_NODES, ..ParsingOptions::default() };
    let skipped_lines = text[..text.len() - text.trim_start().len()].matches('\n').count();
    let document = Document::parse_with_options(text.trim_start(), options).map_err(|cause| {
        InputError::new(format!("the XML is damaged or cut off: {}", excerpt(&cause.to_string())))
    })?;
    read_puzzle(document.root_element(), problem)
        .map_err(|error| InputError { line: error.line.map(|line| line + skipped_lines), ..error })
}

fn read_puzzle(root: Node, choice: Option<usize>) -> Result<(Blueprint, Vec<String>), InputError> {
    if !root.has_tag_name("puzzle") {
        return Err(fault(root, "this is not a BurrTools file: its root is not <puzzle>"));
    }
    if let Some(version) = number(root, "version")?.filter(|version| !(1..=2).contains(version)) {
        return Err(fault(root, format!("this BurrTools file has version {version}; 1 and 2 are read")));
    }
    children(root, "gridType").try_for_each(check_grid)?;
    let shapes: Vec<Node> = grandchildren(root, "shapes", "voxel").collect();
    let problems: Vec<Node> = grandchildren(root, "problems", "problem").collect();
    if problems.is_empty() {
        return Err(InputError::new("this BurrTools file holds no problems"));
    }
    let wanted = choice.unwrap_or(1);
    let Some(problem) = wanted.checked_sub(1).and_then(|index| problems.get(index)) else {
        return Err(InputError::new(format!(
            "there is no problem {wanted}; the file has {}",
            list(&problems)
        )));
    };
    let note = format!("This is problem {wanted} of the file, which has {}.", list(&problems));
    Ok((read_problem(*problem, wanted, &shapes)?, Vec::from_iter((problems.len() > 1).then_some(note))))
}

fn list(problems: &[Node]) -> String {
    const MAX_LISTED: usize = 12;
    let entry = |(problem, number): (&Node, usize)| match name_of(*problem) {
        Some(name) => format!("{number} (`{}`)", excerpt(name)),
        None => number.to_string(),
    };
    let listed: Vec<String> = problems.iter().zip(1..).take(MAX_LISTED).map(entry).collect();
    let rest = (problems.len() > MAX_LISTED).then(|| format!(" and so on to {}", problems.len()));
    listed.join(", ") + &rest.unwrap_or_default()
}

fn check_grid(grid: Node) -> Result<(), InputError> {
    let name = match number(grid, "type")?.unwrap_or(0) {
        0 => return Ok(()),
        1 => "triangular prisms",
        2 => "spheres",
        3 => "rhombic tetrahedra",
        4 => "tetra-octa cells (tetrahedra and octahedra)",
        _ => "an unknown kind",
    };
    let kind = excerpt(grid.attribute("type").unwrap_or_default());
    Err(fault(grid, format!("the grid is of {name} (type {kind}); only the cubic grid is supported")))
}

fn read_problem(problem: Node, position: usize, shapes: &[Node]) -> Result<Blueprint, InputError> {
    let shape_of = |node: Node| {
        let id = required(node, "id")?;
        let shape = shapes.get(id as usize).map(|shape| (id, *shape));
        shape.ok_or_else(|| fault(node, format!("there is no shape {id}: the file has {}", shapes.len())))
    };
    let result =
        children(problem, "result").next().ok_or_else(|| fault(problem, "the problem has no <result>"))?;
    let target = read_voxels(shape_of(result)?.1)?;

    let (mut ids, mut pieces) = (Vec::new(), Vec::<Part>::new());
    let (mut names, mut cells) = (HashSet::new(), 0);
    for entry in grandchildren(problem, "shapes", "shape") {
        let (id, shape) = shape_of(entry)?;
        let (min, max) = match (number(entry, "count")?, number(entry, "min")?, number(entry, "max")?) {
            (_, Some(min), Some(max)) => (min, max),
            (count, None, None) => (count.unwrap_or(1), count.unwrap_or(1)),
            _ => return Err(fault(entry, "a piece needs both `min` and `max`, or neither")),
        };
        if let Some(index) = ids.iter().position(|known| *known == id) {
            let piece = &mut pieces[index];
            (piece.min, piece.max) = (piece.min.saturating_add(min), piece.max.saturating_add(max));
            continue;
        }
        let voxels = read_voxels(shape)?;
        if voxels.iter().any(|voxel| voxel.is_optional) {
            return Err(fault(shape, format!("shape {id} has variable cells, so it cannot be a piece")));
        }
        cells += voxels.len();
        if pieces.len() == MAX_PIECES || cells > MAX_PIECE_CELLS {
            return Err(fault(entry, "the problem has more pieces, or larger ones, than the limits allow"));
        }
        // BurrTools itself shows shapes as S1, S2 and so on, and lets names repeat.
        let mut name = name_of(shape).map_or_else(|| format!("S{}", id + 1), str::to_owned);
        while !names.insert(name.clone()) {
            name = format!("{name} (S{})", id + 1);
        }
        ids.push(id);
        pieces.push(Part { name, voxels, min, max });
    }
    let pair = |pair: Node| Ok([colour_from_zero(pair, "piece")?, colour_from_zero(pair, "result")?]);
    Ok(Blueprint {
        name: name_of(problem).map_or_else(|| format!("problem-{position}"), str::to_owned),
        target,
        is_filled: true,
        max_holes: number(problem, "maxHoles")?,
        pieces,
        colour_pairs: grandchildren(problem, "bitmap", "pair")
            .map(pair)
            .collect::<Result<_, InputError>>()?,
        ..Blueprint::default()
    })
}

fn read_voxels(shape: Node) -> Result<Vec<Voxel>, InputError> {
    let side = |name| required(shape, name).map(|side| side.min(i32::MAX as u32) as i32);
    let size = [side("x")?, side("y")?, side("z")?];
    let (width, height) = (size[0].max(1) as u64, size[1].max(1) as u64);
    let mut voxels: Vec<Voxel> = Vec::new();
    let (mut symbols, mut takes_colour) = (0_u64, false);
    let text = shape.children().filter(Node::is_text).filter_map(|text| text.text());
    for symbol in text.flat_map(str::chars).filter(|symbol| !symbol.is_whitespace()) {
        if let (Some(digit), Some(voxel)) = (symbol.to_digit(10), voxels.last_mut().filter(|_| takes_colour))
        {
            voxel.colour = voxel.colour.saturating_mul(10).saturating_add(digit as u8);
            if voxel.colour > MAX_COLOUR {
                return Err(fault(shape, format!("a cell's colour is over {MAX_COLOUR}")));
            }
            continue;
        }
        takes_colour = matches!(symbol, '#' | '+');
        if takes_colour {
            let cell =
                [symbols % width, symbols / width % height, symbols / width / height].map(|at| at as i32);
            voxels.push(Voxel { cell, colour: 0, is_optional: symbol == '+' });
        } else if symbol != '_' {
            return Err(fault(
                shape,
                format!("a shape holds `{}`, not `_`, `#` or `+`", symbol.escape_debug()),
            ));
        }
        if voxels.len() > MAX_CELLS {
            return Err(fault(shape, over_limit("the cells of a shape", voxels.len(), MAX_CELLS).message));
        }
        symbols += 1;
    }
    if u128::from(symbols) != volume(size) {
        let [x, y, z] = size;
        return Err(fault(shape, format!("a shape of {x} x {y} x {z} has {symbols} cells in its text")));
    }
    Ok(voxels)
}

fn colour_from_zero(pair: Node, name: &str) -> Result<u8, InputError> {
    let colour = u8::try_from(required(pair, name)?).ok().filter(|colour| *colour < MAX_COLOUR);
    colour.map(|colour| colour + 1).ok_or_else(|| fault(pair, format!("`{name}` is not a colour's number")))
}

fn children<'a, 'x>(node: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn grandchildren<'a, 'x>(
    node: Node<'a, 'x>,
    list: &'static str,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    children(node, list).flat_map(move |list| children(list, name))
}

fn name_of<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attribute("name").map(str::trim).filter(|name| !name.is_empty())
}

fn number(node: Node, name: &str) -> Result<Option<u32>, InputError> {
    let parse = |text: &str| {
        let refusal = |_| fault(node, format!("`{name}` must be a whole number, not `{}`", excerpt(text)));
        text.trim().parse().map_err(refusal)
    };
    node.attribute(name).map(parse).transpose()
}

fn required(node: Node, name: &str) -> Result<u32, InputError> {
    number(node, name)?.ok_or_else(|| fault(node, format!("<{}> has no `{name}`", node.tag_name().name())))
}

fn fault(node: Node, message: impl Into<String>) -> InputError {
    InputError::new(message).at_line(node.document().text_pos_at(node.range().start).row as usize)
}

fn gunzip(bytes: &[u8]) -> Result<Vec<u8>, InputError> {
    let mut xml = Vec::new();
    let read = flate2::read::GzDecoder::new(bytes).take(MAX_XML_BYTES + 1).read_to_end(&mut xml);
    read.map_err(|cause| InputError::new(format!("the gzip stream is cut off or damaged: {cause}")))?;
    if xml.len() as u64 > MAX_XML_BYTES {
        let limit = size(MAX_XML_BYTES);
        return Err(InputError::new(format!("the gzip stream unpacks to more than the limit of {limit}")));
    }
    Ok(xml)
}

/// Refuses elements nested past [`MAX_NESTING`], not counting what is in comments or quotes.
fn check_nesting(text: &str) -> Result<(), InputError> {
    const NOT_ELEMENTS: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
    let (mut rest, mut depth) = (text, 0_usize);
    while let Some((_, tag)) = rest.split_once('<') {
        if let Some((start, end)) = NOT_ELEMENTS.iter().find(|(start, _)| tag.starts_with(start)) {
            rest = tag[start.len()..].split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let end = tag.bytes().position(|byte| {
            if quote == Some(byte) {
                quote = None;
            } else if quote.is_none() && matches!(byte, b'"' | b'\'') {
                quote = Some(byte);
            }
            quote.is_none() && byte == b'>'
        });
        let (inside, after) = tag.split_at(end.unwrap_or(tag.len()));
        rest = after;
        depth = if inside.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!inside.ends_with('/'))
        };
        if depth > MAX_NESTING {
            return Err(InputError::new(format!(
                "elements are nested deeper than the limit of {MAX_NESTING}"
            )));
        }
    }
    Ok(())
}
