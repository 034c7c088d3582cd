import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy.special import expit

from forecasting.methods import descent, layers


@pytest.mark.parametrize("stride", [1, 2, 3])
def test_convolution_matches_numpy_and_ends_on_the_newest_value(stride):
    rng = np.random.default_rng(0)
    layer = descent.initialise(layers.Convolution.outline(1, 1, 3, stride), rng)
    sequence = rng.normal(size=10).astype(np.float32)
    expected = np.correlate(sequence, layer.filters.weight[0])[::-stride][::-1]
    np.testing.assert_allclose(jax.jit(lambda x: layer(x))(sequence[:, None])[:, 0], expected, atol=1e-6)


def lstm_unit_by_unit(layer, sequence):
    """The textbook equations, in float64 and for one unit and one gate at a time."""
    units = sequence.shape[1]
    hidden, cell = np.zeros(units), np.zeros(units)
    for values in sequence:
        before = hidden.copy()
        for unit in range(units):
            rows = range(unit, 4 * units, units)
            i, f, g, o = (
                layer.weight_ih[row] @ values + layer.weight_hh[row] @ before + layer.bias[row] for row in rows
            )
            cell[unit] = expit(f) * cell[unit] + expit(i) * np.tanh(g)
            hidden[unit] = expit(o) * np.tanh(cell[unit])
        yield hidden.copy()


@pytest.mark.parametrize("array", [np.asarray, jnp.asarray])
def test_the_lstm_follows_its_equations_in_both_libraries(array):
    rng = np.random.default_rng(0)
    layer = layers.LSTM(*(rng.normal(size=shape).astype(np.float32) for shape in [(12, 3), (12, 3), 12]))
    sequence = rng.normal(size=(4, 3)).astype(np.float32)
    np.testing.assert_allclose(layer(array(sequence)), list(lstm_unit_by_unit(layer, sequence)), atol=1e-6)


def test_a_missing_target_adds_neither_error_nor_gradient():
    measure = jax.jit(jax.value_and_grad(descent.absolute_error))
    error, gradient = measure(jnp.array([1.0, 5.0, 0.0]), jnp.array([3.0, np.nan, -1.0]))
    assert error == 1.5
    np.testing.assert_array_equal(gradient, [-0.5, 0, 0.5])
