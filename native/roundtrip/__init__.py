"""Handing a working copy to an outside editor and taking its saves back."""
