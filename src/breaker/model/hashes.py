"""Short hashes that stand for arguments and results."""

from hashlib import blake2b


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="surrogatepass"), digest_size=6).hexdigest()
