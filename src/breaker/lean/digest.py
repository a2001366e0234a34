"""Short hashes that stand for arguments and results."""

from _blake2 import blake2b


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="surrogatepass"), digest_size=6).hexdigest()
