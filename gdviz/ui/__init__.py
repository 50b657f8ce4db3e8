"""The Streamlit layer: settings, controls, the player's mount and the explanations."""
