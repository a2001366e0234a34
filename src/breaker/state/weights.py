"""What each of the `signals` counts for. `python -m bench.fit CORPUS --write` writes this."""

from breaker.state.evidence import Scale

CIRCLING = Scale(
    weights={
        "known_words": 14.0,
        "wasted": 12.7,
        "reread": 9.9,
        "same_answer": 9.3,
        "same_target": 8.0,
        "similar_edit": 7.8,
        "read_back": 7.8,
        "same_answer_unchanged": 7.4,
        "search": 5.7,
        "old_lines": 4.9,
        "failed": 3.3,
        "read": -5.0,
        "passed": -5.7,
        "next_page": -5.9,
        "further_edit": -6.1,
        "first_edit": -7.4,
        "new_lines_read": -7.6,
        "outlasts_edit": -11.3,
        "cured": -11.3,
        "similar_call": -14.1,
    },
    decay=0.96,
    warn=104.0,
    brake=131.5,
)

RETRYING = Scale(
    weights={
        "same_answer": 5.2,
        "outlasts_rewrite": 3.3,
        "rewrite_edit": 3.1,
        "old_lines": 2.1,
        "cured": 0.0,
        "new_answer": -0.8,
        "passed": -0.9,
        "first_edit": -1.2,
        "new_lines_run": -3.5,
    },
    decay=0.9,
    warn=23.6,
    brake=32.6,
)
