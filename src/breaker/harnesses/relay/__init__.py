"""For harnesses whose hooks are JavaScript: a plugin file that relays their events to the same hook.

The file is `relay.js` followed by the adapter's `plugin.js`. `hooks.py` has the payloads that it sends.
"""
