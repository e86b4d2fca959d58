"""Finds the packages that need each other. npm allows that, and Bazel's targets do not."""

visibility("private")

def _in_finishing_order(edges, starts, seen):
    """A depth-first search from each of `starts`, without recursion, which Starlark lacks."""
    order = []
    pending = [(start, False) for start in reversed(starts)]
    for _ in range(1 << 30):
        if not pending:
            break
        node, is_finished = pending.pop()
        if is_finished:
            order.append(node)
        elif node not in seen:
            seen[node] = None
            pending.append((node, True))
            pending.extend([(each, False) for each in edges[node] if each not in seen])
    return order

def strongly_connected(edges):
    """Kosaraju's algorithm.

    Args:
        edges: The nodes that each node leads to.

    Returns:
        Sorted lists of the nodes that lead to each other. A node in no cycle is a list by itself.
    """
    backwards = {node: [] for node in edges}
    for node, targets in edges.items():
        for target in targets:
            backwards[target].append(node)
    seen = {}
    order = reversed(_in_finishing_order(edges, edges.keys(), {}))
    groups = [_in_finishing_order(backwards, [node], seen) for node in order]
    return sorted([sorted(group) for group in groups if group])
