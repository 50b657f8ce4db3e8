"""Streamlit elements that show part of the state, and report what is done to them."""
