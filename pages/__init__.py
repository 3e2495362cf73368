"""One Streamlit page a file. What several pages share is in `parts`."""
