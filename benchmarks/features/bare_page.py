"""The floor for the dashboard: a Streamlit page with one button and one Plotly chart."""

import plotly.graph_objects as go
import streamlit as st

step = st.session_state["step"] = st.session_state.get("step", 0) + st.button("Later")
st.plotly_chart(go.Figure(go.Scatter(x=list(range(30)), y=[(x + step) % 7 for x in range(30)])), key="chart")
