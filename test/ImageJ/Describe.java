// SPDX-License-Identifier: Apache-2.0
import ij.IJ;
import ij.ImagePlus;
import ij.measure.Calibration;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import javax.imageio.ImageIO;

/** For each file, writes what ImageJ makes of it to FILE.txt, its values as floats in the order TCZYX to FILE.raw, and
 * the picture that it shows of the middle slice to FILE.shown.png. */
public class Describe {
  public static void main(String[] names) throws Exception {
    for (String name : names) {
      ImagePlus image = IJ.openImage(name);
      try (PrintWriter text = new PrintWriter(name + ".txt", "UTF-8")) {
        describe(image, text);
      }
      try (DataOutputStream raw = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(name + ".raw")))) {
        writeValues(image, raw);
      }
      image.setZ(image.getNSlices() / 2 + 1);
      ImageIO.write(image.getBufferedImage(), "png", new File(name + ".shown.png"));
    }
  }

  static void describe(ImagePlus image, PrintWriter text) {
    Calibration scale = image.getCalibration();
    Object[][] facts = {
      {"frames", image.getNFrames()}, {"channels", image.getNChannels()}, {"slices", image.getNSlices()},
      {"height", image.getHeight()}, {"width", image.getWidth()}, {"hyperstack", image.isHyperStack()},
      {"dx", scale.pixelWidth}, {"dy", scale.pixelHeight}, {"dz", scale.pixelDepth}, {"first_z", scale.getZ(0)},
      {"x_unit", scale.getXUnit()}, {"y_unit", scale.getYUnit()}, {"z_unit", scale.getZUnit()},
      {"interval", scale.frameInterval}, {"time_unit", scale.getTimeUnit()}, {"value_unit", scale.getValueUnit()},
      {"last_label", image.getStack().getSliceLabel(image.getStackSize())},
    };
    for (Object[] fact : facts) {
      text.println(fact[0] + "=" + fact[1]);
    }
  }

  static void writeValues(ImagePlus image, DataOutputStream raw) throws Exception {
    for (int t = 1; t <= image.getNFrames(); ++t) {
      for (int c = 1; c <= image.getNChannels(); ++c) {
        for (int z = 1; z <= image.getNSlices(); ++z) {
          for (float value : (float[]) image.getStack().getPixels(image.getStackIndex(c, z, t))) {
            raw.writeFloat(value);
          }
        }
      }
    }
  }
}
