import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** IN OUT [NAME=VALUE...]: a word count that sets up its own log, hard-codes settings, and deletes its output folder first. */
public class Again {
  public static void main(String[] args) throws Exception {
    org.apache.log4j.BasicConfigurator.configure();
    org.apache.log4j.PropertyConfigurator.configure(new java.util.Properties());
    Configuration conf = new Configuration();
    for (int index = 2; index < args.length; index++) {
      conf.set(args[index].split("=")[0], args[index].split("=")[1]);
    }
    FileSystem fs = FileSystem.get(conf);
    if (fs.exists(new Path(args[1]))) {
      fs.delete(new Path(args[1]), true);
    }
    System.exit(WordCount.job(conf, args[0], args[1]).waitForCompletion(true) ? 0 : 1);
  }
}
