from hypothesis import strategies as st

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=8,
)

_ODD = st.sampled_from(["@", {"@": []}, "\0", "\udcff", "../..", -1, 10**400, float("inf"), "9" * 5000])


@st.composite
def damaged(draw, value, spared=()):
    """JSON with one of its parts missing, or replaced by anything."""
    keys = [key for key in value if key not in spared] if isinstance(value, dict) else range(len(value))
    key, copy = draw(st.sampled_from(keys)), value.copy()
    if value[key] and isinstance(value[key], dict | list) and draw(st.integers(0, 4)):
        copy[key] = draw(damaged(value[key]))
    elif draw(st.integers(0, 5)):
        copy[key] = draw(_ODD | json_values)
    else:
        del copy[key]
    return copy
