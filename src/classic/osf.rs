//! Compares the screen with a picture that QATS recorded, by its rule: each pixel must have the
//! colour that its widget now has for the recorded code.

use super::regions::Regions;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::desktop::Desktop;
use crate::judge::{Check, OsfVerdict};
use crate::probe::classic::{
    BACKGROUND, BOTTOM_SHADOW, CLASSES, Codes, FOREGROUND, GADGETS, TOP_SHADOW, codes,
};
use crate::toolkits::xt::Wanted;
use crate::toolkits::xt::motif::Tree;
use crate::visual::Picture;
use crate::visual::osf::{Image, PALETTE, colour_of};
use std::ffi::CStr;

pub fn unusable(error: Error) -> Error {
    Error::Failed(format!("{error}; restore it, or record it again with `xqa -r`"))
}

fn text(name: &CStr) -> &str {
    name.to_str().unwrap_or_default()
}

/// The colour resources of every class.
pub fn wanted() -> Vec<Wanted> {
    let gadget = CLASSES.last().map(|&(_, codes)| (c"XmGadget", codes));
    let classes = CLASSES.iter().chain(GADGETS).chain(&gadget);
    classes
        .flat_map(|&(class, codes)| codes.iter().map(move |it| [text(class), text(it.1), "i64"]))
        .collect()
}

/// For each code, the pixel values that are right at a point of this widget.
fn accepted(tree: &Tree, node: usize) -> [Vec<u32>; PALETTE.len()] {
    let codes_of = |table, node: usize| codes(table, |class| tree.nodes[node].is_a(text(class)));
    let mut accepted: [Vec<u32>; _] = Default::default();
    let mut accept = |node: usize, codes: Option<Codes>, is_wanted: fn(&CStr) -> bool| {
        for &(code, name) in codes.into_iter().flatten().filter(|it| is_wanted(it.1)) {
            accepted[usize::from(code)]
                .extend(tree.nodes[node].number(text(name)).map(|it| it as u32));
        }
    };
    let mut lineage = tree.lineage(node).filter(|&it| codes_of(CLASSES, it).is_some());
    if let Some(owner) = lineage.next() {
        accept(owner, codes_of(CLASSES, owner), |_| true);
        // Since Motif 2, a gadget can have colours of its own.
        if owner != node {
            accept(node, codes_of(CLASSES, owner), |_| true);
            accept(node, codes_of(GADGETS, node), |_| true);
        }
    }
    // A widget paints its highlight out, and some edges, with its parent's colours.
    if let Some(parent) = lineage.next() {
        let is_lent =
            |name: &CStr| [BACKGROUND, FOREGROUND, BOTTOM_SHADOW, TOP_SHADOW].contains(&name);
        accept(parent, codes_of(CLASSES, parent), is_lent);
    }
    accepted
}

pub fn compare(
    desktop: &mut Desktop,
    tree: &Tree,
    rect: Rect,
    image: &Image,
    check: &Check,
) -> Result<OsfVerdict> {
    let regions = Regions::new(desktop, tree)?;
    let screen = desktop.screen()?;
    let current = screen.picture().crop(rect);
    if current.size() != (image.width, image.height) {
        let difference = format!(
            "it was {}x{} and is {}x{}",
            image.width, image.height, current.width, current.height
        );
        return Ok(OsfVerdict {
            difference: Some(difference),
            pictures: Some((image.picture(), current)),
        });
    }
    // Each pixel's owner, as its place among `colours` from 1. The root and masks are skipped.
    let mut owners = Picture::filled(current.width, current.height, 0);
    let mut colours = Vec::new();
    let masks = check.masks.iter().map(|&mask| (mask, None));
    for (area, owner) in
        regions.0.into_iter().chain(masks).filter(|it| it.0.intersection(rect).is_some())
    {
        let in_rgb =
            |pixels: Vec<u32>| Vec::from_iter(pixels.into_iter().map(|it| screen.colour_of(it)));
        colours.extend(owner.map(|owner| accepted(tree, owner.node).map(in_rgb)));
        owners.fill(area.moved(-rect.x, -rect.y), owner.map_or(0, |_| colours.len() as u32));
    }
    let (mut recorded, mut wrong) = (current.clone(), 0);
    for ((pixel, &owner), &code) in recorded.pixels.iter_mut().zip(&owners.pixels).zip(&image.codes)
    {
        let Some(owner) = owner.checked_sub(1) else { continue };
        let right = colours[owner as usize].get(usize::from(code)).map_or(&[][..], Vec::as_slice);
        if !right.contains(pixel) {
            // The stand-in for an unknown code must differ too, or the report would not mark it.
            *pixel = right
                .first()
                .copied()
                .unwrap_or(colour_of(code) ^ u32::from(colour_of(code) == *pixel));
            wrong += 1;
        }
    }
    let difference =
        (wrong > 0).then(|| format!("{} wrong", crate::base::text::plural(wrong, "pixel")));
    Ok(OsfVerdict { pictures: difference.is_some().then_some((recorded, current)), difference })
}
