//! Few paths that take every edge.

/// Paths of up to `longest` vertices that hold each of `starts` and each edge that leaves one. An
/// edge of a doubtful vertex gets a path of its own, so that no other edge is lost with it.
pub fn cover(
    follows: &[Vec<usize>],
    starts: &[usize],
    longest: usize,
    is_doubtful: impl Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    let (mut paths, mut open) = (Vec::new(), vec![Vec::new(); follows.len()]);
    for &from in starts {
        for &to in &follows[from] {
            match is_doubtful(from) || is_doubtful(to) {
                true => paths.push(vec![from, to]),
                false => open[from].push(to),
            }
        }
    }
    for &start in starts {
        while !open[start].is_empty() {
            let (mut path, mut at) = (vec![start], start);
            while path.len() < longest.max(2) {
                let richest = |choices: &[usize]| {
                    (0..choices.len()).max_by_key(|&index| open[choices[index]].len())
                };
                // With no edge left here, one that was taken before may lead to more.
                let bridge = || richest(&follows[at]).map(|index| follows[at][index]);
                at = match richest(&open[at]) {
                    Some(index) => open[at].swap_remove(index),
                    None => match bridge() {
                        Some(to) if !open[to].is_empty() && path.len() + 2 <= longest => to,
                        _ => break,
                    },
                };
                path.push(at);
            }
            paths.push(path);
        }
    }
    let mut is_held = vec![false; follows.len()];
    paths.iter().flatten().for_each(|&vertex| is_held[vertex] = true);
    paths.extend(starts.iter().filter(|&&it| !is_held[it]).map(|&it| vec![it]));
    paths
}
