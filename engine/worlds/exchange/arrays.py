"""An MDP as arrays P and R, in memory or in an .npz file. Nothing is ever unpickled."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from ...mdp import Array, TransitionTable
from ...mdp.transition_table import check_size
from ...support import InputError, replacing
from ...support.text_files import check_readable
from ..graph import Graph, read_name
from .imported import Imported

MOST_DENSE = 50_000_000  # entries of P in a file; beyond that it is written as columns
MOST_UNPACKED = 2 * 2**30  # bytes
_COLUMNS = "state", "action", "next_state", "probability", "reward", "noise"
_ALIASES = {
    **dict.fromkeys(("t", "transitions", "transition", "arr_0"), "p"),
    **dict.fromkeys(("rewards", "arr_1"), "r"),
    **dict.fromkeys(("discount", "beta"), "gamma"),
}


def from_arrays(P: Any, R: Any, **keys: Any) -> Graph:
    """`terminal` and `start` may be given as in an archive, or by name as in a file."""
    (n, k), columns = _transitions(P, R)
    given: dict[str, Array] = {
        key: np.asarray(keys[key]) for key in ("terminal", "start") if key in keys
    }
    given = {key: array for key, array in given.items() if array.dtype.kind in "biuf"}
    if "terminal" in keys and "terminal" not in given:
        given["terminal"] = np.flatnonzero(np.isin(np.arange(n).astype(str), keys["terminal"]))
    if n == k > 1 and isinstance(P, list) and isinstance(P[0], list):
        keys["read_with"] = [
            "P was read as a matrix for each action; for [s, a, s′], pass an array."
        ]
    graph = _named(given, n, k, columns).but(
        **{key: keys[key] for key in keys.keys() - given.keys()}
    )
    graph.verify()
    return graph


def _transitions(P: Any, R: Any) -> tuple[tuple[int, int], list[Array]]:
    """An action is not allowed where its row of P is all 0, or its reward is −∞. A state with no
    action at all stays as it is, so that it keeps its number."""
    if by_action := _is_list_of_matrices(P):
        (n, k), (s, a, to, p) = (np.shape(P[0])[0], len(P)), _stacked(P)
    else:
        P = _numbers(P, "P")
        if P.ndim != 3 or P.shape[0] != P.shape[2] or not P.size:
            hint = "; for [a, s, s′], pass list(P)" * (P.ndim == 3 and P.shape[1] == P.shape[2])
            raise InputError(f"P should have the shape [s, a, s′], not {P.shape}{hint}.")
        n, k = P.shape[:2]
        check_size(n, k, int(np.count_nonzero(P)))
        pairs, possible = np.arange(n * k, dtype=np.int32), P != 0
        s, a = (np.repeat(part, possible.sum(axis=2).ravel()) for part in np.divmod(pairs, k))
        to, p = np.broadcast_to(np.arange(n, dtype=np.int32), P.shape)[possible], P[possible]
    columns = [s, a, to, p, _rewards(R, n, k, by_action, s, a, to)]
    if (barred := columns[4] == -np.inf).any():
        barred = np.isin(s * k + a, (s * k + a)[barred])
        columns = [column[~barred] for column in columns]
    if len(stuck := np.flatnonzero(np.bincount(columns[0], minlength=n) == 0)):
        loops = stuck, 0 * stuck, stuck, np.ones(len(stuck)), np.zeros(len(stuck))
        columns = [np.append(*both) for both in zip(columns, loops, strict=True)]
    return (n, k), columns


def _is_list_of_matrices(given: Any) -> bool:
    is_objects = str(getattr(given, "dtype", "")) == "object" and given.ndim == 1
    if not (isinstance(given, list | tuple) or is_objects) or not len(given):
        return False
    shape = given[0].shape if hasattr(given[0], "shape") else _numbers(given[0], "P or R").shape
    return len(shape) == 2 and shape[0] == shape[1]


def _numbers(given: Any, name: str) -> Array:
    try:
        array = np.asarray(given.toarray() if hasattr(given, "toarray") and name == "R" else given)
        return array.astype(float, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise InputError(f"{name} is not an array of real numbers.") from None


def _matrix(given: Any, name: str, n: int) -> Any:
    from scipy import sparse

    matrix = sparse.csr_array(given) if sparse.issparse(given) else _numbers(given, name)
    if matrix.shape != (n, n):
        raise InputError(f"{name} has the shape {matrix.shape}, not {(n, n)} like P[0].")
    return matrix


def _stacked(P: Any) -> tuple[Array, ...]:
    from scipy import sparse

    n, k = np.shape(P[0])[0], len(P)
    check_size(n, k, 0)
    matrices = [_matrix(matrix, f"P[{a}]", n) for a, matrix in enumerate(P)]
    sizes = [m.nnz if sparse.issparse(m) else int(np.count_nonzero(m)) for m in matrices]
    check_size(n, k, sum(sizes))
    by_state = np.arange(n * k).reshape(k, n).T.ravel()
    rows = sparse.vstack(list(map(sparse.csr_array, matrices)), "csr")[by_state]
    rows.eliminate_zeros()
    pairs = np.repeat(np.arange(n * k, dtype=np.int32), np.diff(rows.indptr))
    return *np.divmod(pairs, k), rows.indices, _numbers(rows.data, "P")


def _rewards(R: Any, n: int, k: int, by_action: bool, s: Array, a: Array, to: Array) -> Array:
    if by_action and _is_list_of_matrices(R) and len(R) == k:
        rewards, order = np.empty(len(s)), np.argsort(a, kind="stable")
        for action, own in enumerate(np.split(order, np.cumsum(np.bincount(a, minlength=k))[:-1])):
            if len(own):
                rewards[own] = _matrix(R[action], f"R[{action}]", n)[s[own], to[own]]
        return rewards
    R = _numbers(R, "R")
    indices = {(n,): (s,), (n, k): (s, a)}
    indices |= {(k, n, n): (a, s, to)} if by_action else {(n, k, n): (s, a, to)}
    if R.shape not in indices:
        raise InputError(
            f"R has the shape {R.shape}, not {', '.join(map(str, indices))} like [s], [s, a] or P."
        )
    return R[indices[R.shape]]


def to_arrays(graph: Graph) -> tuple[Any, Array]:
    """A sparse matrix for each action, and R[s, a]. Terminal states come last, and stay as they
    are. An action that is not allowed stays put, for a reward of −∞."""
    from scipy import sparse

    mdp = graph.listing()[0]
    n, k, end = mdp.n_states + mdp.n_terminal, mdp.n_actions, mdp.first[-2]
    first = np.pad(mdp.first[:-1], (0, mdp.n_terminal * k), "edge").astype(np.int64)
    rows = sparse.csr_array(
        (mdp.probability[:end].copy(), mdp.next_state[:end].astype(np.int64), first), (n * k, n)
    )
    empty = np.flatnonzero(np.diff(first) == 0)
    rows = rows + sparse.csr_array((np.ones(len(empty)), (empty, empty // k)), rows.shape)
    rows.sum_duplicates()
    R = np.where(mdp.allowed, mdp.mean_reward[:-1].reshape(-1, k), -np.inf)
    return [rows[a::k] for a in range(k)], np.pad(R, ((0, mdp.n_terminal), (0, 0)))


def write_npz(path: Path, graph: Graph) -> list[str]:
    (mdp, names), table, notes = graph.listing(), graph.transitions, []
    n, start = len(names), np.zeros(len(names))
    np.add.at(start, mdp.next_state[mdp.starts], mdp.probability[mdp.starts])
    arrays: dict[str, Any] = {
        "gamma": graph.gamma,
        "start": start,
        "states": names,
        "actions": table.actions,
    }
    arrays["terminal"] = np.arange(n) >= mdp.n_states
    if n * n * mdp.n_actions <= MOST_DENSE:
        P, arrays["R"] = to_arrays(graph)
        arrays["P"] = np.stack([matrix.toarray() for matrix in P], axis=1)
        notes.append("P is [s, a, s′], and R[s, a] holds the mean rewards.")
    else:
        arrays |= zip(_COLUMNS, mdp.columns(), strict=True)
        notes.append(f"P would be too large, so it is written as columns: {', '.join(_COLUMNS)}.")
    with replacing(path) as draft, draft.open("wb") as file:
        (np.savez_compressed if len(table) < 100_000 else np.savez)(file, **arrays)
    return notes


def read_npz(path: Path) -> Imported:
    arrays, notes = _unpacked(path), []
    if "p" in arrays and "r" in arrays:
        P: Any = arrays["p"]
        if P.ndim == 3 and P.shape[0] != P.shape[1] == P.shape[2]:
            P = list(P)
            notes.append("P was read as [a, s, s′], as its shape says.")
        elif P.ndim == 3 and len(set(P.shape)) == 1 and "states" not in arrays:
            notes.append("P was read as [s, a, s′]; its shape would fit [a, s, s′] too.")
        (n, k), columns = _transitions(P[:, None] if getattr(P, "ndim", 3) == 2 else P, arrays["r"])
    elif set(_COLUMNS[:5]) <= set(arrays):
        keys = _COLUMNS[: 6 if np.size(arrays.get("noise", ())) else 5]
        columns = [_numbers(arrays[key], key).ravel() for key in keys]
        indices = np.concatenate(columns[:3])
        even = len(set(map(len, columns))) == 1 and len(indices)
        if not (even and np.all((indices >= 0) & (indices % 1 == 0))):
            raise InputError(
                "its columns should be equally long, with states and actions counted from 0."
            )
        n = max(int(max(columns[0].max(), columns[2].max())) + 1, np.size(arrays.get("states", ())))
        k = max(int(columns[1].max()) + 1, np.size(arrays.get("actions", ())))
        check_size(n, k, len(columns[0]))
        columns[:3] = [column.astype(np.int32) for column in columns[:3]]
    else:
        raise InputError(f"should hold the arrays P and R, not {', '.join(arrays) or 'none'}.")
    return Imported(_named(arrays, n, k, columns).but(title=path.stem), notes)


def _named(arrays: dict[str, Array], n: int, k: int, columns: list[Array]) -> Graph:
    """`terminal` is a mask, or numbers of states. `start` is probabilities, or one such number."""

    def sized(key: str, size: int) -> Array:
        if (shape := arrays[key].shape) != (size,):
            raise InputError(f"{key} should have {size:,} entries, not the shape {shape}.")
        return arrays[key]

    def numbered(key: str) -> Array:
        if not np.isin(numbers := _numbers(arrays[key], key), np.arange(n)).all():
            raise InputError(f"{key} should hold numbers of states, from 0 to {n - 1}.")
        return np.isin(np.arange(n), numbers)

    def names(key: str, size: int) -> list[str]:
        given = (
            map(read_name, sized(key, size).tolist()) if key in arrays else map(str, range(size))
        )
        if len(set(read := list(given))) < size:
            raise InputError(f"two {key} have the same name.")
        return read

    states, actions, ends = (
        names("states", n),
        names("actions", k),
        np.bincount(columns[0], minlength=n) == 0,
    )
    if "terminal" in arrays:
        ends |= sized("terminal", n) if arrays["terminal"].dtype == bool else numbered("terminal")
    keys: dict[str, Any] = (
        {"gamma": arrays["gamma"].squeeze().tolist()} if "gamma" in arrays else {}
    )
    if "start" in arrays:
        start = _numbers(sized("start", n) if arrays["start"].ndim else numbered("start"), "start")
        if start[ends].any() or len(set(start[~ends].tolist())) > 1:
            keys["start"] = {states[s]: float(start[s]) for s in np.flatnonzero(start)}
    if ends.any():
        order = np.argsort(ends, kind="stable")
        rank, states = np.argsort(order), [states[s] for s in order.tolist()]
        s, a, to, *numbers = (column[~ends[columns[0]]] for column in columns)
        columns = [rank[s], a, rank[to], *numbers]
    table = TransitionTable(states, actions, *columns)
    return Graph.parse(keys | {"transitions": table, "terminal": table.names[table.n_states :]})


def _unpacked(path: Path) -> dict[str, Array]:
    check_readable(path)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
                raise InputError(
                    f"holds more than the limit of {MOST_UNPACKED >> 30} GB of arrays."
                )
        with np.load(path, allow_pickle=False) as file:
            arrays = {key.lower(): np.asarray(file[key]) for key in file}
        return {_ALIASES[key]: arrays[key] for key in _ALIASES if key in arrays} | arrays
    except InputError:
        raise
    except Exception as error:  # a damaged archive or header fails in many ways
        pickled = "pickle" in str(error)
        raise InputError(
            "holds Python objects, which are never unpickled; save plain arrays of numbers."
            if pickled
            else "is not a NumPy archive of plain arrays."
        ) from None
