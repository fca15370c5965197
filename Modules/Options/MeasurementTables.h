// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMeasurementTables_h
#define itkOpticsMeasurementTables_h

#include "Options/Table.h"

/** The jobs that answer with numbers, and their simulations. */
namespace itk::optics::cli
{
Table
CellsTable();

Table
EmbryoTable();

Table
ParticlesTable();

Table
FieldMapTable();

Table
DoubleStarTable();

Table
SimulateDishTable();

Table
SimulateEmbryoTable();

Table
SimulateParticlesTable();

Table
SimulateEchoesTable();

Table
SimulateDoubleStarTable();

/** The name of the option that gets a workflow's overview. */
constexpr const char * PictureOption = "picture";

/** An output that gets the workflow's table. */
Parameter
TableParameter(const std::string & name, const std::string & help);

bool
IsTableParameter(const Parameter & parameter);
} // namespace itk::optics::cli

#endif
