"""The one irreversible change: plan what goes, write its tombstones, then erase it from every file in the home."""
