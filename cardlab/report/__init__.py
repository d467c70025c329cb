"""Run notebooks and render them as a site."""
