//! Few paths that take every edge.

use std::collections::HashMap;

/// How many edges that were taken before may be taken again to get at a new one.
const LONGEST_BRIDGE: usize = 5;

/// Paths of up to `longest` vertices that hold each of `starts` and each edge that leaves one. A
/// doubtful vertex may spoil its path, so that has no edges but the vertex's own.
pub fn cover(
    follows: &[Vec<usize>],
    starts: &[usize],
    longest: usize,
    is_doubtful: impl Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    let (mut paths, mut open) = (Vec::new(), vec![Vec::new(); follows.len()]);
    let mut entrances = vec![Vec::new(); follows.len()];
    for (from, to) in
        starts.iter().flat_map(|&from| follows[from].iter().map(move |&to| (from, to)))
    {
        match (is_doubtful(from), is_doubtful(to)) {
            (true, true) => paths.push(vec![from, to]),
            (false, true) => entrances[to].push(from),
            _ => open[from].push(to),
        }
    }
    for vertex in (0..follows.len()).filter(|&it| is_doubtful(it)) {
        for &from in &entrances[vertex] {
            let exit = open[vertex].pop_if(|_| longest > 2);
            paths.push([from, vertex].into_iter().chain(exit).collect());
        }
        paths.extend(open[vertex].drain(..).map(|to| vec![vertex, to]));
    }
    for &start in starts {
        while !open[start].is_empty() {
            let mut path = vec![start];
            while let (Some(&at), true) = (path.last(), path.len() < longest.max(2)) {
                let richest = (0..open[at].len()).max_by_key(|&index| open[open[at][index]].len());
                let room = longest.saturating_sub(path.len() + 1).min(LONGEST_BRIDGE);
                if let Some(index) = richest {
                    path.push(open[at].swap_remove(index));
                } else if let Some(way) = bridge(follows, &open, at, room, &is_doubtful) {
                    path.extend(way);
                } else {
                    break;
                }
            }
            paths.push(path);
        }
    }
    let mut is_held = vec![false; follows.len()];
    paths.iter().flatten().for_each(|&vertex| is_held[vertex] = true);
    paths.extend(starts.iter().filter(|&&it| !is_held[it]).map(|&it| vec![it]));
    paths
}

/// The shortest way, of up to `room` vertices after `from`, to one that has an open edge.
fn bridge(
    follows: &[Vec<usize>],
    open: &[Vec<usize>],
    from: usize,
    room: usize,
    is_doubtful: impl Fn(usize) -> bool,
) -> Option<Vec<usize>> {
    let (mut before, mut level) = (HashMap::from([(from, from)]), vec![from]);
    for _ in 0..room {
        for at in std::mem::take(&mut level) {
            for &to in &follows[at] {
                if !open[to].is_empty() {
                    let back = std::iter::successors(Some(at), |it| Some(before[it]));
                    let mut way: Vec<_> = back.take_while(|&it| it != from).collect();
                    way.reverse();
                    way.push(to);
                    return Some(way);
                }
                if !is_doubtful(to) && !before.contains_key(&to) {
                    before.insert(to, at);
                    level.push(to);
                }
            }
        }
    }
    None
}
