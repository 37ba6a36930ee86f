"""Bundles: folders of RTL, testbench and documents that work without Curvesmith."""

from curvesmith.bundle.folder import Bundle, Manifest, open_bundle
from curvesmith.bundle.writer import build

__all__ = ["Bundle", "Manifest", "build", "open_bundle"]
