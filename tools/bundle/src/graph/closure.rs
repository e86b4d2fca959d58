//! Digests everything that each node reaches, in time linear in the graph, cycles included.

use argus_core::digest::Digest;

const UNSEEN: usize = usize::MAX;

/// Tarjan's algorithm closes each cycle after all that it reaches, so a cycle's digest can be
/// made from its members' own digests and the finished digests below it.
///
/// `finished` holds the digests of the first nodes, which reach none of the later ones.
pub(super) fn closure_digests(
    finished: &[Digest],
    own: &[Digest],
    edges: &[impl AsRef<[usize]>],
) -> Vec<Digest> {
    let mut closures: Vec<Option<Digest>> = finished.iter().copied().map(Some).collect();
    closures.resize(own.len(), None);
    let mut order = vec![0; finished.len()];
    order.resize(own.len(), UNSEEN);
    let mut lowest = order.clone();
    // Import chains can be deeper than a thread's stack.
    let mut path = Vec::new();
    let (mut open, mut parts, mut seen) = (Vec::new(), Vec::new(), 0);
    for start in finished.len()..own.len() {
        if order[start] == UNSEEN {
            path.push((start, 0));
        }
        while let Some((node, edge)) = path.pop() {
            if order[node] == UNSEEN {
                (order[node], lowest[node]) = (seen, seen);
                seen += 1;
                open.push(node);
            }
            match edges[node].as_ref().get(edge) {
                Some(&next) if order[next] == UNSEEN => path.extend([(node, edge), (next, 0)]),
                Some(&next) => {
                    if closures[next].is_none() {
                        lowest[node] = lowest[node].min(lowest[next]);
                    }
                    path.push((node, edge + 1));
                }
                None if lowest[node] == order[node] => {
                    let first = open.iter().rposition(|&member| member == node).unwrap_or(0);
                    let cycle = &open[first..];
                    let below = cycle.iter().flat_map(|&member| edges[member].as_ref());
                    let below = below.filter_map(|&next| closures[next]);
                    parts.extend(cycle.iter().map(|&member| own[member]).chain(below));
                    let digest = digest_of_set(&mut parts);
                    for member in open.drain(first..) {
                        closures[member] = Some(digest);
                    }
                }
                None => {}
            }
        }
    }
    closures.into_iter().flatten().collect()
}

/// Leaves `parts` empty, for the next cycle.
fn digest_of_set(parts: &mut Vec<Digest>) -> Digest {
    parts.sort_unstable();
    parts.dedup();
    let mut bytes = Vec::with_capacity(size_of_val(parts.as_slice()));
    for part in parts.drain(..) {
        bytes.extend_from_slice(part.as_ref());
    }
    Digest::of(bytes)
}

/// Marks every node that `starts` reach.
pub(super) fn reachable<'a, Next: IntoIterator<Item = &'a usize>>(
    size: usize,
    starts: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> Next,
) -> Vec<bool> {
    let mut marks = vec![false; size];
    let mut pending: Vec<_> = starts.into_iter().collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut marks[node], true) {
            pending.extend(next(node));
        }
    }
    marks
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    const SIZE: usize = 12;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_edit_changes_exactly_the_nodes_that_reach_it(
            edges in vec(vec(0..SIZE, 0..3), SIZE),
            edited in 0..SIZE,
        ) {
            let mut own: Vec<_> = (0..SIZE).map(|node| Digest::of(node.to_le_bytes())).collect();
            let before = closure_digests(&[], &own, &edges);
            own[edited] = Digest::of("edited");
            let after = closure_digests(&[], &own, &edges);
            for node in 0..SIZE {
                let reaches = reachable(SIZE, [node], |node| &edges[node])[edited];
                prop_assert_eq!(before[node] != after[node], reaches);
            }
        }
    }
}
