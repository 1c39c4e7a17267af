//! Which widget owns each point of the screen. Frames and other programs count as the root window.

use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::desktop::Desktop;
use crate::toolkits::xt::motif::{Region, Tree};
use std::collections::HashMap;

/// Rectangles from the lowest to the highest, each with its owner; none is the root window.
pub struct Regions(pub Vec<(Rect, Option<Region>)>);

impl Regions {
    pub fn new(desktop: &mut Desktop, tree: &Tree) -> Result<Self> {
        let is_crowded = |&node: &usize| {
            let windows = tree.children[node].iter().filter(|&&it| tree.nodes[it].window != 0);
            tree.nodes[node].is_showing && windows.count() > 1
        };
        let parents: Vec<_> =
            (0..tree.nodes.len()).filter(is_crowded).map(|it| tree.nodes[it].window).collect();
        let heights: HashMap<u32, usize> =
            desktop.display.children(&parents)?.concat().into_iter().zip(1..).collect();
        let mut layers = Vec::new();
        for top in desktop.display.top_levels()? {
            layers.push((top.frame_rect, None));
            let shell = tree.nodes.iter().position(|node| node.window == top.client);
            let mut pending = Vec::from_iter(shell.map(|shell| (shell, top.frame_rect)));
            while let Some((node, clip)) = pending.pop() {
                let Some(seen) = tree.nodes[node].rect.intersection(clip) else { continue };
                layers.push((seen, Some(node.into())));
                let clip = tree.rect(node.into()).intersection(clip).unwrap_or_default();
                let mut children = tree.children[node].clone();
                children.retain(|&it| tree.nodes[it].is_showing && !tree.nodes[it].is_a("Shell"));
                // Gadgets lie under all windows.
                children.sort_by_key(|&it| {
                    (tree.nodes[it].window != 0, heights.get(&tree.nodes[it].window))
                });
                pending.extend(children.into_iter().rev().map(|child| (child, clip)));
            }
        }
        Ok(Self(layers))
    }

    /// Lets a widget's rows, characters and arrows own their points.
    pub fn add_parts(&mut self, desktop: &mut Desktop, tree: &Tree, node: usize) -> Result<()> {
        let Some(at) = self.0.iter().position(|layer| layer.1 == Some(node.into())) else {
            return Ok(());
        };
        let clip = self.0[at].0;
        let layer =
            |part: Rect| Some((part.intersection(clip)?, Some(Region { node, part: Some(part) })));
        self.0
            .splice(at + 1..at + 1, tree.parts(desktop, node)?.into_iter().rev().filter_map(layer));
        Ok(())
    }

    pub fn owner(&self, point: Point) -> Option<Region> {
        self.0.iter().rfind(|(rect, _)| rect.contains(point))?.1
    }
}
