# SPDX-License-Identifier: Apache-2.0
"""Shows the results that are no layers: tables, and pictures such as plots."""

from pathlib import Path
from typing import Any

import pandas as pd
from qtpy.QtCore import QAbstractTableModel, QModelIndex, QRect, Qt
from qtpy.QtGui import QPainter, QPixmap
from qtpy.QtWidgets import QTableView, QWidget


class _TableModel(QAbstractTableModel):  # type: ignore[misc]
    def __init__(self, table: Any, parent: QWidget):
        super().__init__(parent)
        self._table = table

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self._table)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self._table.columns)

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        value = self._table.iat[index.row(), index.column()]
        return "" if pd.isna(value) else f"{value:.7g}" if isinstance(value, float) else str(value)

    def headerData(self, at: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return str(self._table.columns[at]) if is_title else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if column >= 0:
            self.beginResetModel()
            rising = order == Qt.SortOrder.AscendingOrder
            self._table = self._table.sort_values(self._table.columns[column], ascending=rising, kind="stable")
            self.endResetModel()


def table_page(table: Any) -> QTableView:
    view = QTableView()
    view.setModel(_TableModel(table, view))
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().lineSpacing() + 6)
    view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
    view.setSortingEnabled(True)
    view.resizeColumnsToContents()
    return view


class PicturePage(QWidget):  # type: ignore[misc]
    """Fits the picture into the room that there is."""

    def __init__(self, path: Path):
        super().__init__()
        self.picture = QPixmap(str(path))
        self.setMinimumHeight(320)

    def paintEvent(self, event: object) -> None:
        place = QRect(
            self.rect().topLeft(), self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        place.moveCenter(self.rect().center())
        smooth = Qt.TransformationMode.SmoothTransformation
        fitted = self.picture.scaled(place.size(), Qt.AspectRatioMode.KeepAspectRatio, smooth)
        QPainter(self).drawPixmap(place, fitted)
