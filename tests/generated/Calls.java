import java.io.FileOutputStream;
import java.io.IOException;

/* Two methods write their own numbers of bytes. With an argument, the process then has itself killed. */
public class Calls {
  static void put(String name, byte[] bytes) throws IOException {
    try (FileOutputStream stream = new FileOutputStream(name)) {
      stream.write(bytes);
    }
  }

  static void few() throws IOException {
    put("output", new byte[1]);
  }

  static void many() throws IOException {
    put("output", new byte[20]);
  }

  public static void main(String[] arguments) throws Exception {
    String pid = Long.toString(ProcessHandle.current().pid());

    put("pid", pid.getBytes());
    few();
    many();
    if (arguments.length > 0) {
      new ProcessBuilder("sh", "-c", "kill -9 $PPID").start().waitFor();
    }
    System.out.println("done");
  }
}
