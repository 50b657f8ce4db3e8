"""Settings, links, data sources, caches, races, remedies and explanations. No Streamlit."""
