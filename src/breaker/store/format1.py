"""Reading what format 1 stored: each function turns one of its lines into today's, and leaves others be."""

from breaker.model.records import TAG, Json

_COUNTS = ("input", "output", "cache_read", "cache_write", "cache_write_1h")


def event(line: Json) -> Json:
    match line[TAG]:
        case "Bookmark":
            return line | {TAG: "TranscriptPosition"}
        case "Spent":
            return _with_tokens(line)
        case "Trip":
            _, subject, *rest = line["episode"].split()
            if line.get("scope", "loop") == "loop" and rest and rest[-1].startswith("after-"):
                trouble = {"subject": subject, "last_progress": int(rest[-1].removeprefix("after-"))}
            else:
                trouble = {"subject": " ".join([subject, *rest])}
            return line | {TAG: "Incident", "trouble": trouble, "counts_to_halt": line.get("strike", False)}
        case "Attempted" | "Finished":
            call = line["call"]
            hashes = {name: call[name].split() for name in ("adds", "removes") if type(call.get(name)) is str}
            return line | {"call": call | hashes}
    return line


def summary(line: Json) -> Json:
    return line | {"spend": list(map(_with_tokens, line.get("spend", [])))}


def goal(line: Json) -> Json:
    return {"clearings": line.get("era", 0)} | line


def _with_tokens(line: Json) -> Json:
    counts = {name: line[name] for name in _COUNTS if name in line}
    return {"tokens": counts | {"thinking": line.get("thinking_tokens", 0)}} | line
