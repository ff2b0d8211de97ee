//! Tells the subject of a scene from what should not decide its framing: a vast floor, a sky dome or a stray scrap.

use glam::DVec3;
use inkcel_scene::framing::Bounds;

use crate::{Geometry, assembly::Assembly, posed::PosedParts};

/// A backdrop is at least this many times the size of all else together.
const VAST: f64 = 8.0;
/// So much larger that even a shell that faces outwards is a sky.
const IMMENSE: f64 = 50.0;
/// A floor or a wall is at most this thick, for its size.
const FLAT: f64 = 0.02;
/// A scrap is at least this many times the subject's size away from it.
const FAR: f64 = 3.0;
/// Scraps have at most this share of the triangles, or of the size squared.
const SLIGHT: f64 = 0.05;

/// How much of a part is subject.
#[derive(Clone, Default)]
pub(crate) enum Share {
    #[default]
    All,
    Backdrop,
    Scrap,
    /// Whether each of its packed vertices is.
    Vertices(Vec<bool>),
}

/// The share of each part. Where all is subject it holds nothing.
#[derive(Default)]
pub(crate) struct Focus {
    shares: Vec<Share>,
}

/// A part, or a connected piece of one.
struct Item {
    part: usize,
    /// Its packed vertices, if it is a piece.
    vertices: Option<Vec<u32>>,
    bounds: Bounds,
    /// Its vertices, as a measure of the care that went into it.
    weight: usize,
}

fn union<'a>(items: impl IntoIterator<Item = &'a Item>) -> Bounds {
    items
        .into_iter()
        .fold(Bounds::default(), |bounds, item| bounds.union(item.bounds))
}

/// Whether most of a part lies in a small corner of its box.
fn is_lopsided(posed: &PosedParts, part: usize) -> bool {
    let count = posed.vertex_count(part);
    let sample: Vec<DVec3> = (0..count)
        .step_by(count / 200 + 1)
        .map(|vertex| posed.position(part, vertex))
        .collect();
    let spread = |axis: usize| {
        let mut along: Vec<f64> = sample.iter().map(|point| point[axis]).collect();
        along.sort_unstable_by(f64::total_cmp);
        along[along.len() * 3 / 4] - along[along.len() / 4]
    };
    count > 12 && DVec3::from([0, 1, 2].map(spread)).length() * FAR < posed.part_bounds[part].radius()
}

fn pieces(assembly: &Assembly, geometry: &Geometry, posed: &PosedParts, index: usize) -> Vec<Item> {
    let part = &assembly.parts[index];
    let weld = geometry.weld(part.model, part.mesh);
    let mut members: std::collections::BTreeMap<u32, Vec<u32>> = Default::default();
    for (&source, vertex) in geometry.of(part).sources.iter().zip(0..) {
        let point = weld.points[part.primitive][source as usize];
        members.entry(weld.pieces[point as usize]).or_default().push(vertex);
    }
    let item = |vertices: Vec<u32>| Item {
        part: index,
        bounds: vertices
            .iter()
            .map(|&vertex| posed.position(index, vertex as usize))
            .collect(),
        weight: vertices.len(),
        vertices: Some(vertices),
    };
    members.into_values().map(item).collect()
}

fn faces_inward(item: &Item, posed: &PosedParts, middle: DVec3) -> bool {
    let all = || (0..posed.vertex_count(item.part) as u32).collect();
    let vertices: Vec<u32> = item.vertices.clone().unwrap_or_else(all);
    let inward = |vertex: &&u32| {
        let vertex = **vertex as usize;
        posed
            .normal(item.part, vertex)
            .dot(middle - posed.position(item.part, vertex))
            > 0.0
    };
    vertices.iter().filter(inward).count() * 10 > vertices.len() * 9
}

fn is_backdrop(item: &Item, rest: Bounds, posed: &PosedParts) -> bool {
    let size = item.bounds.size();
    let thin = size.min_position();
    if size[thin] <= FLAT * size.length() {
        // What is flat in the same way is a mark on it, and no subject.
        return rest.size()[thin] > 5.0 * FLAT * rest.size().length();
    }
    let encloses = item.bounds.gap_to(&rest) == 0.0;
    encloses && (item.bounds.radius() >= IMMENSE * rest.radius() || faces_inward(item, posed, rest.center()))
}

/// Takes the backdrops out of `items`.
fn take_backdrops(items: &mut Vec<Item>, posed: &PosedParts) -> Vec<Item> {
    items.sort_by(|a, b| a.bounds.radius().total_cmp(&b.bounds.radius()));
    let total: usize = items.iter().map(|item| item.weight).sum();
    let mut rest = Bounds::default();
    let mut weight = 0;
    for first_large in 1..items.len() {
        rest = rest.union(items[first_large - 1].bounds);
        weight += items[first_large - 1].weight;
        let is_vast = items[first_large].bounds.radius() >= VAST * rest.radius();
        // A few stray faces inside or upon a fine model are not what it is there to show.
        let matters = weight as f64 >= SLIGHT * total as f64 || weight >= 300;
        if is_vast && matters && items[first_large..].iter().all(|item| is_backdrop(item, rest, posed)) {
            return items.split_off(first_large);
        }
    }
    Vec::new()
}

/// Takes out of `items` those that lie far from the main one, if they are slight.
fn take_scraps(items: &mut Vec<Item>, assembly: &Assembly) -> Vec<Item> {
    let importance = |item: &Item| item.weight as f64 * item.bounds.radius().sqrt();
    let Some(main) = items.iter().max_by(|a, b| importance(a).total_cmp(&importance(b))) else {
        return Vec::new();
    };
    let is_near = |item: &Item, group: Bounds| group.gap_to(&item.bounds) <= FAR * 2.0 * group.radius();
    let mut group = main.bounds;
    // Each round that matters makes the group several times larger.
    for _ in 0..16 {
        group = union(items.iter().filter(|item| is_near(item, group)));
    }
    let (near, far): (Vec<&Item>, Vec<&Item>) = items.iter().partition(|item| is_near(item, group));
    let weight = |items: &[&Item]| items.iter().map(|item| item.weight).sum::<usize>() as f64;
    let area = |items: &[&Item]| items.iter().map(|item| item.bounds.radius().powi(2)).sum::<f64>();
    let is_slight = weight(&far) <= SLIGHT * weight(&near) || area(&far) <= SLIGHT * SLIGHT * area(&near);
    // A model that was placed far away was meant to be there.
    let instances: foldhash::HashSet<usize> = near.iter().map(|item| assembly.parts[item.part].instance).collect();
    let is_scrap =
        |item: &mut Item| is_slight && !is_near(item, group) && instances.contains(&assembly.parts[item.part].instance);
    items.extract_if(.., is_scrap).collect()
}

impl Focus {
    pub fn new(assembly: &Assembly, geometry: &Geometry, posed: &PosedParts) -> Self {
        let whole = posed.bounds().radius();
        let items_of = |part: usize| {
            let bounds = posed.part_bounds[part];
            if bounds.radius() * VAST >= whole && is_lopsided(posed, part) {
                return pieces(assembly, geometry, posed, part);
            }
            vec![Item {
                part,
                vertices: None,
                bounds,
                weight: posed.vertex_count(part),
            }]
        };
        let shown = (0..assembly.parts.len()).filter(|&part| !posed.part_bounds[part].is_empty());
        let mut items: Vec<Item> = shown.flat_map(items_of).collect();
        let mut focus = Self::default();
        // A scrap would make a floor look small, and a floor would make a scrap look near.
        focus.leave_out(take_scraps(&mut items, assembly), Share::Scrap, assembly, posed);
        let backdrops = take_backdrops(&mut items, posed);
        if !backdrops.is_empty() {
            focus.leave_out(backdrops, Share::Backdrop, assembly, posed);
            focus.leave_out(take_scraps(&mut items, assembly), Share::Scrap, assembly, posed);
        }
        focus
    }

    fn leave_out(&mut self, items: Vec<Item>, whole: Share, assembly: &Assembly, posed: &PosedParts) {
        for item in items {
            self.shares.resize(assembly.parts.len(), Share::All);
            let share = &mut self.shares[item.part];
            let Some(vertices) = item
                .vertices
                .filter(|piece| piece.len() < posed.vertex_count(item.part))
            else {
                *share = whole.clone();
                continue;
            };
            if matches!(share, Share::All) {
                *share = Share::Vertices(vec![true; posed.vertex_count(item.part)]);
            }
            if let Share::Vertices(kept) = share {
                vertices.into_iter().for_each(|vertex| kept[vertex as usize] = false);
            }
        }
    }

    pub fn share(&self, part: usize) -> &Share {
        self.shares.get(part).unwrap_or(&Share::All)
    }

    pub fn is_backdrop(&self, part: usize) -> bool {
        matches!(self.share(part), Share::Backdrop)
    }

    pub fn leaves_nothing_out(&self) -> bool {
        self.shares.is_empty()
    }

    /// What is left out, in words.
    pub fn remark(&self, assembly: &Assembly) -> Option<String> {
        let part = &assembly.parts[self.shares.iter().position(|share| !matches!(share, Share::All))?];
        let model = &assembly.models[part.model];
        let name = model.names_of(&model.nodes[part.node]).find(|name| !name.is_empty());
        let example = name.map(|name| format!(", as in {name:?}")).unwrap_or_default();
        Some(format!(
            "the camera is fitted without what is vast or lies far from the rest{example}. \
             Set camera.fit_all = true to show it all"
        ))
    }
}
