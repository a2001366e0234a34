"""What each of the `signals` counts for. `python -m bench.fit CORPUS --write` writes this."""

from breaker.state.evidence import Scale

CIRCLING = Scale(
    weights={
        "known_words": 14.0,
        "wasted": 12.8,
        "reread": 9.8,
        "same_answer": 9.3,
        "same_target": 8.0,
        "read_back": 8.0,
        "similar_edit": 7.8,
        "same_answer_unchanged": 7.3,
        "search": 5.7,
        "old_lines": 4.9,
        "failed": 3.3,
        "read": -4.9,
        "passed": -5.7,
        "next_page": -5.9,
        "further_edit": -6.0,
        "first_edit": -7.4,
        "new_lines_read": -7.6,
        "cured": -11.2,
        "outlasts_edit": -11.3,
        "similar_call": -14.2,
    },
    decay=0.96,
    warn=104.3,
    brake=131.8,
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
