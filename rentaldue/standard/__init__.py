"""OBL-2026 as pure code: from a reading and typed terms to a row."""
